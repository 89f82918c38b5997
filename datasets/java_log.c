/* Lines as Logback writes them, and traces as the JVM does. */
#include "java_log.h"

/* Returns where the name after the package starts. */
static const char *put_class(text_maker *maker) {
    PUT_ONE_OF(maker, "com.example.", "org.example.framework.", "java.base/java.util.");
    for (uint32_t packages = 1 + below(maker, 3); packages--;) {
        put_word(maker);
        put(maker, ".");
    }
    const char *name = maker->out;
    put_name(maker);
    put_name(maker);
    return name;
}

static void put_frame(text_maker *maker) {
    put(maker, "\tat ");
    const char *name = put_class(maker);
    size_t name_length = (size_t)(maker->out - name);
    put(maker, ".");
    put_word(maker);
    put_name(maker);
    put(maker, "(");
    maker->out = mempcpy(maker->out, name, name_length);
    put(maker, ".java:");
    put_number(maker, 20 + prng_skewed(&maker->random, 11), 1);
    put(maker, ")\n");
}

static void put_exception(text_maker *maker, uint32_t frames) {
    PUT_ONE_OF(maker,
               "java.lang.IllegalStateException: ", "java.io.IOException: ", "java.sql.SQLException: ");
    put_words(maker, skewed_length(maker, 40));
    put(maker, "\n");
    while (frames--)
        put_frame(maker);
}

static void put_trace(text_maker *maker) {
    put_exception(maker, 6 + below(maker, 40));
    for (uint32_t causes = prng_skewed(&maker->random, 2); causes--;) {
        put(maker, "Caused by: ");
        put_exception(maker, 2 + below(maker, 10));
        put(maker, "\t... ");
        put_number(maker, 5 + below(maker, 40), 1);
        put(maker, " more\n");
    }
}

void java_event(text_maker *maker) {
    bool has_trace = below(maker, 32) == 0;
    put_date_and_time(maker, " ");
    put(maker, ",");
    put_number(maker, maker->records % 40 * 25 + below(maker, 25), 3);
    if (has_trace)
        put(maker, " ERROR [");
    else
        PUT_ONE_OF(maker, " INFO  [", " DEBUG [", " WARN  [");
    PUT_ONE_OF(maker, "http-nio-8080-exec-", "scheduling-", "pool-2-thread-");
    put_number(maker, 1 + below(maker, 32), 1);
    put(maker, "] ");
    put_class(maker);
    put(maker, " - ");
    put_words(maker, skewed_length(maker, 48));
    put(maker, "\n");
    if (has_trace)
        put_trace(maker);
}
