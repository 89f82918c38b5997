/* Filling in schemas and arrays, and releasing them. A consumer may move a child out and release it last. */
#include "export.h"

#include <stdlib.h>

#define MAX_COLUMNS 3

typedef struct {
    struct ArrowSchema columns[MAX_COLUMNS];
    struct ArrowSchema *children[MAX_COLUMNS];
} exported_schema;

static void release_schema(struct ArrowSchema *schema) {
    free(schema->private_data); /* a column has none */
    schema->release = NULL;
}

static void add_field(struct ArrowSchema *schema, const char *name, const char *format) {
    struct ArrowSchema *column = &((exported_schema *)schema->private_data)->columns[schema->n_children];
    *column = (struct ArrowSchema){.format = format, .name = name, .release = release_schema};
    schema->children[schema->n_children++] = column;
}

bool export_schema(unsigned flags, struct ArrowSchema *schema, splitscan_error *error) {
    exported_schema *exported = allocate(1, sizeof *exported, error);
    if (!exported)
        return false;
    *schema = (struct ArrowSchema){.format = "+s",
                                   .name = "",
                                   .children = exported->children,
                                   .release = release_schema,
                                   .private_data = exported};
    if (flags & SPLITSCAN_ARROW_PATH)
        add_field(schema, "path", "vu");
    if (flags & SPLITSCAN_ARROW_OFFSET)
        add_field(schema, "offset", "l");
    add_field(schema, "value", flags & SPLITSCAN_ARROW_BINARY ? "vz" : "vu");
    return true;
}

typedef struct {
    struct ArrowArray array;
    /* Validity, which is left out, and the items. Views go on with the copies, the spans, and the sizes of
     * both. */
    const void *buffers[MAX_SPANS + 4];
    int64_t sizes[MAX_SPANS + 1];
} exported_column;

typedef struct {
    arrow_batch *batch;
    atomic_int arrays; /* that have not been released */
    const void *validity;
    exported_column columns[MAX_COLUMNS];
    struct ArrowArray *children[MAX_COLUMNS];
} exported_batch;

static void release_array(struct ArrowArray *array) {
    exported_batch *exported = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    array->release = NULL;
    if (--exported->arrays > 0)
        return;
    batch_release(exported->batch);
    free(exported);
}

static exported_column *add_column(struct ArrowArray *array, const void *items) {
    exported_batch *exported = array->private_data;
    exported_column *column = &exported->columns[array->n_children];
    column->array = (struct ArrowArray){.length = array->length,
                                        .n_buffers = 2,
                                        .buffers = column->buffers,
                                        .release = release_array,
                                        .private_data = exported};
    column->buffers[1] = items;
    array->children[array->n_children++] = &column->array;
    exported->arrays++;
    return column;
}

static void add_data(exported_column *column, const void *data, size_t size) {
    column->sizes[column->array.n_buffers - 2] = (int64_t)size;
    column->buffers[column->array.n_buffers++] = data;
}

static void add_views(struct ArrowArray *array, const view_column *views) {
    exported_column *column = add_column(array, views->views.data);
    /* Some consumers refuse NULL even for no bytes. */
    add_data(column, views->copied ? views->copies.data : views->views.data, views->copied);
    for (size_t i = 0; i < views->span_count; i++)
        add_data(column, views->spans[i].start, views->spans[i].length);
    column->buffers[column->array.n_buffers++] = column->sizes;
}

bool export_batch(unsigned flags, arrow_batch *batch, struct ArrowArray *array, splitscan_error *error) {
    exported_batch *exported = allocate(1, sizeof *exported, error);
    if (!exported)
        return false;
    exported->batch = batch;
    exported->arrays = 1;
    *array = (struct ArrowArray){.length = (int64_t)batch->values.count,
                                 .n_buffers = 1,
                                 .buffers = &exported->validity,
                                 .children = exported->children,
                                 .release = release_array,
                                 .private_data = exported};
    if (flags & SPLITSCAN_ARROW_PATH)
        add_views(array, &batch->paths);
    if (flags & SPLITSCAN_ARROW_OFFSET)
        add_column(array, batch->offsets.data);
    add_views(array, &batch->values);
    return true;
}
