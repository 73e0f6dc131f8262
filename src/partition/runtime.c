#include "partition/runtime.h"

#include "partition/spill.h"

Runtime *runtime_create(Comm *comm, size_t memory_limit, const char *temp_folder) {
    Runtime *runtime = g_new0(Runtime, 1);
    runtime->memory = memory_create(memory_limit);
    runtime->comm = comm;
    runtime->fraction_done = -1;
    runtime->spill = spill_create(runtime, temp_folder ? temp_folder : g_get_tmp_dir());
    return runtime;
}

void runtime_destroy(Runtime *runtime) {
    spill_destroy(runtime->spill);
    memory_destroy(runtime->memory);
    g_free(runtime);
}

size_t runtime_available(const Runtime *runtime) {
    return memory_limit(runtime->memory) - memory_used(runtime->memory) + spill_resident_bytes(runtime->spill);
}

void runtime_notice(const Runtime *runtime, NoticeKind kind, const char *format, ...) {
    if (!runtime->notice || comm_rank(runtime->comm) > 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    runtime->notice(runtime->context, kind, message);
}
