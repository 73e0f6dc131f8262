/* get_json_object and json_tuple. */
#include "function/generators.h"
#include "function/json.h"

/* Where a path has led so far. Several values are written out as a JSON array, so each step is from text to text. */
typedef struct Place {
    Text json; /* empty if there is nothing */
    bool is_checked;
    bool is_several; /* from [*], as opposed to an array of the document's own */
} Place;

typedef struct Gathering {
    Writer writer;
    size_t count;
    Text latest;
} Gathering;

static void gather(Gathering *gathering, Text value) {
    if (value.length == 0)
        return;
    writer_byte(&gathering->writer, gathering->count++ > 0 ? ',' : '[');
    writer_text(&gathering->writer, gathering->latest = value);
}

/* False if it is not an array. */
static bool gather_items(Gathering *gathering, Text array) {
    JsonWalk walk;
    if (!json_enter(&walk, array, '['))
        return false;
    while (json_next(&walk))
        gather(gathering, walk.value);
    return true;
}

static bool finish_gathering(Gathering *gathering, Place *place) {
    if (gathering->count > 0)
        writer_byte(&gathering->writer, ']');
    return writer_finish(&gathering->writer, &place->json);
}

/* Of a checked value. */
static Text item_of(Text array, size_t index) {
    JsonWalk walk;
    for (bool is_array = json_enter(&walk, array, '['); is_array && json_next(&walk);)
        if (index-- == 0)
            return walk.value;
    return (Text){0};
}

static void check(Place *place) {
    if (!place->is_checked)
        json_first_value(place->json, &place->json);
    place->is_checked = true;
}

/* From an array this gives an array of its objects' members, with those that are arrays spliced in. */
static bool step_to_member(Place *place, Text name, Arena *arena, Error *error) {
    JsonWalk walk;
    if (!json_enter(&walk, place->json, '[')) {
        *place = (Place){json_member(place->json, name), true, false};
        return true;
    }
    Gathering gathering = {.writer = writer_start(arena, error)};
    while (json_next(&walk)) {
        Text member = json_member(walk.value, name);
        if (!gather_items(&gathering, member) && !text_equal(member, text_of("null")))
            gather(&gathering, member);
    }
    *place = (Place){.is_checked = true};
    return walk.is_malformed || finish_gathering(&gathering, place);
}

enum { EVERY_ITEM = -1 };

static void gather_index(Gathering *gathering, Text array, int64_t index) {
    if (index == EVERY_ITEM)
        gather_items(gathering, array);
    else
        gather(gathering, item_of(array, (size_t)index));
}

static bool step_to_item(Place *place, int64_t index, Arena *arena, Error *error) {
    check(place);
    if (!place->is_several && index != EVERY_ITEM) {
        place->json = item_of(place->json, (size_t)index);
        return true;
    }
    Gathering gathering = {.writer = writer_start(arena, error)};
    JsonWalk walk;
    if (place->is_several && json_enter(&walk, place->json, '['))
        while (json_next(&walk))
            gather_index(&gathering, walk.value, index);
    else
        gather_index(&gathering, place->json, index);
    place->is_several = gathering.count > 1;
    place->json = gathering.latest;
    return !place->is_several || finish_gathering(&gathering, place);
}

typedef struct Step {
    Text name; /* empty for an index */
    int64_t index;
} Step;

/* Takes `.name`, `['name']`, `[7]` or `[*]` off the path. False if it starts with none of them. */
static inline bool take_step(Text *path, Step *step) {
    *step = (Step){{0}, 0};
    size_t end = 1;
    if (path->data[0] == '.') {
        while (end < path->length && path->data[end] != '.' && path->data[end] != '[')
            end++;
        step->name = text_between(*path, 1, end);
        *path = text_from(*path, end);
        return end > 1;
    }
    if (text_starts_with(*path, text_of("['"))) {
        if ((end = text_find(*path, 2, text_of("']"))) == NOT_FOUND)
            return false;
        step->name = text_between(*path, 2, end);
        *path = text_from(*path, end + 2);
        return end > 2;
    }
    if (text_starts_with(*path, text_of("[*"))) {
        step->index = EVERY_ITEM;
        end++;
    }
    for (; step->index != EVERY_ITEM && end < path->length && g_ascii_isdigit(path->data[end]); end++)
        step->index = MIN(step->index * 10 + path->data[end] - '0', INT32_MAX);
    if (path->data[0] != '[' || end == 1 || end == path->length || path->data[end] != ']')
        return false;
    *path = text_from(*path, end + 1);
    return true;
}

ROW_KERNEL(get_json_object) {
    Text path = arguments[1].texts[row];
    if (!text_starts_with(path, text_of("$")))
        return kernel_null(value);
    Place place = {.json = arguments[0].texts[row]};
    /* Hive also reaches the items of an outermost array by `$.[0]`. */
    for (path = text_from(path, text_starts_with(path, text_of("$.[")) ? 2 : 1);
         path.length > 0 && place.json.length > 0;) {
        Step step;
        if (!take_step(&path, &step))
            return kernel_null(value);
        if (!(step.name.length > 0 ? step_to_member(&place, step.name, arena, error)
                                   : step_to_item(&place, step.index, arena, error)))
            return false;
    }
    check(&place);
    return place.json.length == 0 ? kernel_null(value) : json_to_string(place.json, value, arena, error);
}

static TABLE_KERNEL(json_tuple) {
    size_t width = call->binding->count - 1;
    if (!generators_allocate(call, rows, 1, result, arena, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        JsonWalk walk;
        if (vector_is_null(arguments, row) || !json_enter(&walk, vector_text(arguments, row), '{'))
            continue;
        while (json_next(&walk))
            for (size_t i = 0; i < width; i++)
                if (json_key_equals(&walk, vector_text(&arguments[i + 1], row)) &&
                    !vector_is_null(&arguments[i + 1], row))
                    result->columns[i].texts[row] = walk.value;
        for (size_t i = 0; i < width; i++) {
            Text json = result->columns[i].texts[row];
            Value value = VALUE_NULL;
            if (!walk.is_malformed && json.length > 0 && !json_to_string(json, &value, arena, error))
                return false;
            vector_set(&result->columns[i], row, value);
        }
    }
    return true;
}

static const Function ROWS[] = {
    {"get_json_object", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_STRING, get_json_object),
     "get_json_object(json, path)",
     "The value at a path such as $.a[0].b, as text. [*] is every item, and ['a.b'] any key. "
     "NULL if there is none, or if the JSON or the path is malformed."},
    {"json_tuple", FUNCTION_TABLE, 0, 2, ANY_NUMBER, generators_bind_tuple, &(TableKernel *const){json_tuple},
     "json_tuple(json, key, ...)",
     "One row with the values of an object's own keys as text, in the columns c0, c1 and so on."},
};

FUNCTION_FAMILY(JSON_FUNCTIONS, "JSON", ROWS);
