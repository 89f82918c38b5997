/* The native half of splitscan.hadoop.NativeReader. Spark reads a batch where it is. For the drop-ins it
 * crosses to Java as three array copies. */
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
    const splitscan_batch *batch; /* the latest */
    /* Of the call in progress, for the stream's callback */
    JNIEnv *env;
    jobject self;
} native_reader;

static struct {
    jfieldID bytes, starts, ends, bytes_done, chunk;
    jmethodID read_chunk, make_room, fail;
    struct {
        jfieldID count, data, starts, ends, trim, offset;
    } batch;
} java;

static native_reader *enter(JNIEnv *env, jobject self, jlong handle) {
    native_reader *native = (native_reader *)(intptr_t)handle; // NOLINT(performance-no-int-to-ptr)
    native->env = env;
    native->self = self;
    return native;
}

/* NULL leaves an exception pending. */
static jbyteArray java_bytes(JNIEnv *env, const char *data, size_t length) {
    jbyteArray bytes = (*env)->ExceptionCheck(env) ? NULL : (*env)->NewByteArray(env, (jsize)length);
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)length, (const jbyte *)data);
    return bytes;
}

/* Texts cross as bytes, since a path need not be valid in JNI's UTF-8. */
static void throw_message(JNIEnv *env, jobject self, const char *message, bool is_fault_of_file) {
    jbyteArray bytes = java_bytes(env, message, strlen(message));
    if (bytes)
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
    case SPLITSCAN_REMEDY_MAX_QUOTED_LENGTH:
        return " (splitscan.max_quoted_length)";
    case SPLITSCAN_REMEDY_ESCAPE:
        return " (splitscan.escape)";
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

/* Longer than any path, so what is cut off here is still refused by the system. */
typedef char c_path[8192];

static const char *copy_path(JNIEnv *env, jbyteArray bytes, c_path copy) {
    jsize length = (*env)->GetArrayLength(env, bytes);
    length = MIN(length, (jsize)sizeof(c_path) - 1);
    (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)copy);
    copy[length] = '\0';
    return copy;
}

static jvalue setting(JNIEnv *env, jobject settings, const char *name, const char *type) {
    jclass class = (*env)->GetObjectClass(env, settings);
    jfieldID field = (*env)->GetFieldID(env, class, name, type);
    (*env)->DeleteLocalRef(env, class);
    switch (*type) {
    case 'Z':
        return (jvalue){.z = (*env)->GetBooleanField(env, settings, field)};
    case 'B':
        return (jvalue){.b = (*env)->GetByteField(env, settings, field)};
    case 'J':
        return (jvalue){.j = (*env)->GetLongField(env, settings, field)};
    default:
        return (jvalue){.l = (*env)->GetObjectField(env, settings, field)};
    }
}

static const char *text_setting(JNIEnv *env, jobject settings, const char *name, size_t *length) {
    jobject buffer = setting(env, settings, name, "Ljava/nio/ByteBuffer;").l;
    if (buffer && length)
        *length = (size_t)(*env)->GetDirectBufferCapacity(env, buffer) - 1;
    return buffer ? (*env)->GetDirectBufferAddress(env, buffer) : NULL;
}

/* The texts belong to the ReaderSettings. */
static splitscan_options options_of(JNIEnv *env, jobject settings) {
    splitscan_options options = splitscan_default_options();
    options.delimiter = text_setting(env, settings, "delimiter", &options.delimiter_length);
    options.max_line_length = (uint64_t)setting(env, settings, "maxLineLength", "J").j;
    options.backend = text_setting(env, settings, "backend", NULL);
    options.codec = text_setting(env, settings, "codec", NULL);
    options.encoding = text_setting(env, settings, "encoding", NULL);
    options.csv = setting(env, settings, "csv", "Z").z;
    options.separator = (char)setting(env, settings, "separator", "B").b;
    options.quote = (char)setting(env, settings, "quote", "B").b;
    options.escape = (char)setting(env, settings, "escape", "B").b;
    options.max_quoted_length = (uint64_t)setting(env, settings, "maxQuotedLength", "J").j;
    options.record_start = text_setting(env, settings, "recordStart", NULL);
    options.record_length = (uint64_t)setting(env, settings, "recordLength", "J").j;
    options.skip = (uint64_t)setting(env, settings, "skip", "J").j;
    options.header = setting(env, settings, "header", "Z").z;
    options.never_map = true; /* the JVM has a SIGBUS handler of its own */
    return options;
}

static jlong create(JNIEnv *env, jobject self, jobject settings) {
    splitscan_options options = options_of(env, settings);
    splitscan_error error = {.status = SPLITSCAN_ERROR_MEMORY, .message = "out of memory"};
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
    c_path path;
    bool to_end = length < 0 || length > LONGEST_SPLIT;
    uint64_t bytes = to_end ? SPLITSCAN_TO_END : (uint64_t)length;
    splitscan_callback callback = {read_stream, native, copy_path(env, name, path),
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

static jboolean read_batch(JNIEnv *env, jobject self, jlong handle, jobject into) {
    native_reader *native = enter(env, self, handle);
    splitscan_error error;
    const splitscan_batch *batch = native->batch = splitscan_read(native->reader, &error);
    if (error.status != SPLITSCAN_OK) {
        throw_error(env, self, &error);
        return false;
    }
    (*env)->SetLongField(env, self, java.bytes_done,
                         (jlong)splitscan_reader_progress(native->reader).bytes_done);
    if (!batch)
        return false;
    (*env)->SetIntField(env, into, java.batch.count, (jint)batch->count);
    (*env)->SetLongField(env, into, java.batch.data, (jlong)(intptr_t)batch->data);
    (*env)->SetLongField(env, into, java.batch.starts, (jlong)(intptr_t)batch->starts);
    (*env)->SetLongField(env, into, java.batch.ends, (jlong)(intptr_t)batch->ends);
    (*env)->SetIntField(env, into, java.batch.trim, (jint)batch->trim);
    (*env)->SetLongField(env, into, java.batch.offset, (jlong)batch->offset);
    return true;
}

static bool fits_array(JNIEnv *env, jobject self, size_t length) {
    if (length > LONGEST_ARRAY)
        throw_message(env, self, "a record of nearly 2 GiB is too long for a Java array", true);
    return length <= LONGEST_ARRAY;
}

static void copy_batch(JNIEnv *env, jobject self, jlong handle) {
    const splitscan_batch *batch = enter(env, self, handle)->batch;
    jsize count = (jsize)batch->count;
    uint32_t span = batch->ends[count - 1] - batch->trim;
    if (!fits_array(env, self, span))
        return;
    if ((*env)->GetArrayLength(env, array_field(env, self, java.bytes)) < (jsize)span ||
        (*env)->GetArrayLength(env, array_field(env, self, java.starts)) < count)
        (*env)->CallVoidMethod(env, self, java.make_room, (jint)span, count);
    if ((*env)->ExceptionCheck(env))
        return;
    jsize first = (jsize)batch->starts[0];
    (*env)->SetByteArrayRegion(env, array_field(env, self, java.bytes), first, (jsize)span - first,
                               (const jbyte *)batch->data + first);
    (*env)->SetIntArrayRegion(env, array_field(env, self, java.starts), 0, count,
                              (const jint *)batch->starts);
    (*env)->SetIntArrayRegion(env, array_field(env, self, java.ends), 0, count, (const jint *)batch->ends);
}

static jbyteArray copy_header(JNIEnv *env, jobject self, jlong handle) {
    const splitscan_record *header = splitscan_reader_header(enter(env, self, handle)->reader);
    if (!header || !fits_array(env, self, header->length))
        return NULL;
    return java_bytes(env, header->data, header->length);
}

static void destroy(JNIEnv *env, jobject self, jlong handle) {
    native_reader *native = enter(env, self, handle);
    splitscan_close(native->reader);
    free(native);
}

/* Asks the planner, with a file of two blocks. Where it refuses the options, the reader will say why. */
static jboolean is_splittable(JNIEnv *env, jclass class, jobject settings, jbyteArray name) {
    (void)class;
    c_path path;
    splitscan_options options = options_of(env, settings);
    splitscan_file file = {.path = copy_path(env, name, path), .length = 2 * options.block_size};
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_files(&file, 1, &options, &error);
    bool splittable = plan && splitscan_plan_split_count(plan) > 1;
    splitscan_plan_free(plan);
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
        {"create", "(Lsplitscan/hadoop/ReaderSettings;)J", (void *)create},
        {"start", "(J[BZJJ)V", (void *)start},
        {"read", "(JLsplitscan/hadoop/NativeBatch;)Z", (void *)read_batch},
        {"copy", "(J)V", (void *)copy_batch},
        {"header", "(J)[B", (void *)copy_header},
        {"destroy", "(J)V", (void *)destroy},
        {"isSplittable", "(Lsplitscan/hadoop/ReaderSettings;[B)Z", (void *)is_splittable},
    };
    JNIEnv *env;
    jint status = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jclass class = status == JNI_OK ? (*env)->FindClass(env, "splitscan/hadoop/NativeReader") : NULL;
    jclass batch = class ? (*env)->FindClass(env, "splitscan/hadoop/NativeBatch") : NULL;
    if (!batch)
        return JNI_ERR;
    java.batch.count = find_field(env, batch, "count", "I");
    java.batch.data = find_field(env, batch, "data", "J");
    java.batch.starts = find_field(env, batch, "starts", "J");
    java.batch.ends = find_field(env, batch, "ends", "J");
    java.batch.trim = find_field(env, batch, "trim", "I");
    java.batch.offset = find_field(env, batch, "offset", "J");
    java.bytes = find_field(env, class, "bytes", "[B");
    java.starts = find_field(env, class, "starts", "[I");
    java.ends = find_field(env, class, "ends", "[I");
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
