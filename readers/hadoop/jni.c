/* The native half of splitscan.hadoop.NativeReader. A batch crosses to Java as three array copies. */
#include <errno.h>
#include <jni.h>
#include <splitscan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST_ARRAY (INT32_MAX - 8)
#define LONGEST_SPLIT (1LL << 60) /* a longer one, such as Long.MAX_VALUE, means the rest of the file */

typedef struct {
    splitscan_reader *reader;
    /* Of the call in progress, for the stream's callback */
    JNIEnv *env;
    jobject self;
} native_reader;

static struct {
    jfieldID bytes, starts, ends, base, trim, bytes_done, chunk;
    jmethodID read_chunk, make_room, fail;
} java;

static native_reader *enter(JNIEnv *env, jobject self, jlong handle) {
    native_reader *native = (native_reader *)(intptr_t)handle; // NOLINT(performance-no-int-to-ptr)
    native->env = env;
    native->self = self;
    return native;
}

/* Texts cross as bytes, since a path need not be valid in JNI's UTF-8. */
static void throw_message(JNIEnv *env, jobject self, const char *message, bool is_fault_of_file) {
    jsize length = (jsize)strlen(message);
    jbyteArray bytes = (*env)->ExceptionCheck(env) ? NULL : (*env)->NewByteArray(env, length);
    if (!bytes)
        return;
    (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)message);
    (*env)->CallVoidMethod(env, self, java.fail, bytes, (jboolean)is_fault_of_file);
}

static const char *property_for(splitscan_remedy remedy) {
    switch (remedy) {
    case SPLITSCAN_REMEDY_NO_CODEC:
        return " (splitscan.codec=none)";
    case SPLITSCAN_REMEDY_DEFLATE:
        return " (splitscan.codec=deflate)";
    case SPLITSCAN_REMEDY_MAX_LINE_LENGTH:
        return " (mapreduce.input.linerecordreader.line.maxlength)";
    default:
        return "";
    }
}

static void throw_error(JNIEnv *env, jobject self, const splitscan_error *error) {
    char message[sizeof error->message + 64];
    snprintf(message, sizeof message, "%s%s", error->message, property_for(error->remedy));
    bool is_fault_of_set_up = error->status == SPLITSCAN_ERROR_ARGUMENT ||
                              error->status == SPLITSCAN_ERROR_UNAVAILABLE ||
                              error->status == SPLITSCAN_ERROR_MEMORY;
    throw_message(env, self, message, !is_fault_of_set_up);
}

/* Longer than any path, delimiter or backend, so what is cut off here is still refused by the library. */
typedef char c_text[2 * SPLITSCAN_MAX_DELIMITER];

static const char *copy_text(JNIEnv *env, jbyteArray bytes, c_text copy) {
    if (!bytes)
        return NULL;
    jsize length = (*env)->GetArrayLength(env, bytes);
    length = MIN(length, (jsize)sizeof(c_text) - 1);
    (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)copy);
    copy[length] = '\0';
    return copy;
}

static jlong create(JNIEnv *env, jobject self, jbyteArray delimiter, jlong max_line_length,
                    jbyteArray backend, jbyteArray codec, jbyteArray encoding) {
    c_text texts[4];
    splitscan_options options = splitscan_default_options();
    options.delimiter = copy_text(env, delimiter, texts[0]);
    options.delimiter_length = delimiter ? (size_t)(*env)->GetArrayLength(env, delimiter) : 0;
    options.max_line_length = (uint64_t)max_line_length;
    options.backend = copy_text(env, backend, texts[1]);
    options.codec = copy_text(env, codec, texts[2]);
    options.encoding = copy_text(env, encoding, texts[3]);
    options.never_map = true; /* the JVM has a SIGBUS handler of its own */
    splitscan_error error = {SPLITSCAN_ERROR_MEMORY, "out of memory", SPLITSCAN_REMEDY_NONE};
    native_reader *native = calloc(1, sizeof *native);
    if (native)
        native->reader = splitscan_reader_new(&options, &error);
    if (error.status == SPLITSCAN_OK)
        return (jlong)(intptr_t)native;
    throw_error(env, self, &error);
    free(native);
    return 0;
}

static int64_t read_stream(void *context, void *buffer, size_t size, uint64_t offset) {
    const native_reader *native = context;
    JNIEnv *env = native->env;
    jint got = (*env)->CallIntMethod(env, native->self, java.read_chunk, (jlong)offset, (jint)size);
    if ((*env)->ExceptionCheck(env) || got < 0)
        return -EIO;
    jbyteArray chunk = (*env)->GetObjectField(env, native->self, java.chunk);
    (*env)->GetByteArrayRegion(env, chunk, 0, got, buffer);
    (*env)->DeleteLocalRef(env, chunk);
    return got;
}

static void start(JNIEnv *env, jobject self, jlong handle, jbyteArray name, jboolean streamed, jlong offset,
                  jlong length) {
    native_reader *native = enter(env, self, handle);
    c_text path;
    bool to_end = length < 0 || length > LONGEST_SPLIT;
    uint64_t bytes = to_end ? SPLITSCAN_TO_END : (uint64_t)length;
    splitscan_callback callback = {read_stream, native, copy_text(env, name, path),
                                   to_end && offset == 0 ? SPLITSCAN_TO_END : SPLITSCAN_GROWING};
    splitscan_error error;
    if (streamed)
        splitscan_start_callback(native->reader, &callback, (uint64_t)offset, bytes, &error);
    else
        splitscan_start_file(native->reader, path, (uint64_t)offset, bytes, &error);
    if (error.status != SPLITSCAN_OK)
        throw_error(env, self, &error);
}

static jarray array_field(JNIEnv *env, jobject self, jfieldID field) {
    return (*env)->GetObjectField(env, self, field);
}

static jint hand_over(JNIEnv *env, jobject self, const splitscan_batch *batch) {
    jsize count = (jsize)batch->count;
    uint32_t span = batch->ends[count - 1] - batch->trim;
    if (span > LONGEST_ARRAY) {
        throw_message(env, self, "a record of nearly 2 GiB is too long for a Java array", true);
        return 0;
    }
    if ((*env)->GetArrayLength(env, array_field(env, self, java.bytes)) < (jsize)span ||
        (*env)->GetArrayLength(env, array_field(env, self, java.starts)) < count)
        (*env)->CallVoidMethod(env, self, java.make_room, (jint)span, count);
    if ((*env)->ExceptionCheck(env))
        return 0;
    jsize first = (jsize)batch->starts[0];
    (*env)->SetByteArrayRegion(env, array_field(env, self, java.bytes), first, (jsize)span - first,
                               (const jbyte *)batch->data + first);
    (*env)->SetIntArrayRegion(env, array_field(env, self, java.starts), 0, count,
                              (const jint *)batch->starts);
    (*env)->SetIntArrayRegion(env, array_field(env, self, java.ends), 0, count, (const jint *)batch->ends);
    (*env)->SetLongField(env, self, java.base, (jlong)batch->offset);
    (*env)->SetIntField(env, self, java.trim, (jint)batch->trim);
    return count;
}

static jint read_batch(JNIEnv *env, jobject self, jlong handle) {
    splitscan_reader *reader = enter(env, self, handle)->reader;
    splitscan_error error;
    const splitscan_batch *batch = splitscan_read(reader, &error);
    if (error.status != SPLITSCAN_OK) {
        throw_error(env, self, &error);
        return 0;
    }
    (*env)->SetLongField(env, self, java.bytes_done, (jlong)splitscan_reader_progress(reader).bytes_done);
    return batch ? hand_over(env, self, batch) : 0;
}

static void destroy(JNIEnv *env, jobject self, jlong handle) {
    native_reader *native = enter(env, self, handle);
    splitscan_close(native->reader);
    free(native);
}

static jboolean is_splittable(JNIEnv *env, jclass class, jbyteArray name) {
    (void)class;
    c_text path;
    bool splittable;
    splitscan_codec_for(copy_text(env, name, path), &splittable);
    return splittable;
}

/* After one look-up has failed, JNI allows no other. */
static jfieldID find_field(JNIEnv *env, jclass class, const char *name, const char *type) {
    return (*env)->ExceptionCheck(env) ? NULL : (*env)->GetFieldID(env, class, name, type);
}

static jmethodID find_method(JNIEnv *env, jclass class, const char *name, const char *type) {
    return (*env)->ExceptionCheck(env) ? NULL : (*env)->GetMethodID(env, class, name, type);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    static const JNINativeMethod methods[] = {
        {"create", "([BJ[B[B[B)J", (void *)create},       {"start", "(J[BZJJ)V", (void *)start},
        {"readBatch", "(J)I", (void *)read_batch},        {"destroy", "(J)V", (void *)destroy},
        {"isSplittable", "([B)Z", (void *)is_splittable},
    };
    JNIEnv *env;
    jint status = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jclass class = status == JNI_OK ? (*env)->FindClass(env, "splitscan/hadoop/NativeReader") : NULL;
    if (!class)
        return JNI_ERR;
    java.bytes = find_field(env, class, "bytes", "[B");
    java.starts = find_field(env, class, "starts", "[I");
    java.ends = find_field(env, class, "ends", "[I");
    java.base = find_field(env, class, "base", "J");
    java.trim = find_field(env, class, "trim", "I");
    java.bytes_done = find_field(env, class, "bytesDone", "J");
    java.chunk = find_field(env, class, "chunk", "[B");
    java.read_chunk = find_method(env, class, "readChunk", "(JI)I");
    java.make_room = find_method(env, class, "makeRoom", "(II)V");
    java.fail = find_method(env, class, "fail", "([BZ)V");
    if (!java.fail)
        return JNI_ERR;
    status = (*env)->RegisterNatives(env, class, methods, sizeof methods / sizeof *methods);
    return status == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}
