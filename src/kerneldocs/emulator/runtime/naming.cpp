// Names threads, buffers and elements in messages, as the program's source names them.
#include "findings.h"

namespace kerneldocs {
namespace {

void add_index(Text& text, Count id, dim3 extent) {
    char index[64];
    kd_format_index(index, sizeof index, id, extent);
    text.add("%s", index);
}

// Of the parameters that point into the buffer, the one from which the address is the shortest
// step forward.
int parameter_for(const Buffer& buffer, uintptr_t address) {
    int best = -1;
    for (int i = 0; in_kernel && i < launch.state->kernel.parameter_count; ++i) {
        uintptr_t pointer = pointer_argument(i);
        if (!buffer.reaches(pointer)) continue;
        if (best < 0) best = i;
        uintptr_t rival = pointer_argument(best);
        if (rival > address ? pointer < rival : pointer > rival && pointer <= address) best = i;
    }
    return best;
}

}  // namespace

uintptr_t pointer_argument(int parameter) {
    if (launch.state->kernel.parameters[parameter].type.kind != TypeKind::Pointer) return 0;
    return *static_cast<uintptr_t*>(launch.arguments[parameter]);
}

Name parameter_name(int parameter) {
    const Kernel& kernel = launch.state->kernel;
    const char* name = kernel.parameter_names;
    // A parameter pack has one name, the last, for all of its members.
    for (int i = 0; i < parameter && strchr(name, ','); ++i) name = strchr(name, ',') + 1;
    Shape shape = {kernel.parameters[parameter].pointee.size, 0, 0};
    return {name, int(strcspn(name, ",")), pointer_argument(parameter), shape};
}

Name name_of(const Buffer& buffer, uintptr_t address, size_t access_size) {
    Name name = {buffer.name, buffer.name ? int(strlen(buffer.name)) : 0, buffer.begin,
                 buffer.shape};
    if (int parameter = parameter_for(buffer, address); parameter >= 0)
        name = parameter_name(parameter);
    if (!name.shape.element) name.shape.element = access_size <= 16 ? access_size : 1;
    return name;
}

long long element_at(const Name& name, uintptr_t address) {
    long long offset = intptr_t(address - name.origin), size = name.shape.element;
    return (offset < 0 ? offset - size + 1 : offset) / size;
}

void add_thread(Text& text, int thread_id) {
    text.add("thread ");
    add_index(text, thread_id, launch.config.block);
}

void add_thread(Text& text, Count block_id, int thread_id) {
    text.add("block ");
    add_index(text, block_id, launch.config.grid);
    text.add(", ");
    add_thread(text, thread_id);
}

void add_actor(Text& text) {
    if (in_kernel) add_thread(text, block->id, thread->id);
    else text.add(library_depth ? "Thrust" : "host code");
}

void add_line(Text& text, platform::SourceLine line) {
    text.add(" at %s:%d", line.file, line.line);
}

void add_buffer(Text& text, const Buffer& buffer, const Name& name) {
    if (name.text) return text.add("%.*s", name.length, name.text);
    if (!buffer.allocated_at.file) return text.add("an array");
    text.add("the buffer allocated");
    add_line(text, line_of(buffer.allocated_at));
}

void add_element(Text& text, const Buffer& buffer, const Access& access) {
    Name name = name_of(buffer, access.address, access.size);
    uintptr_t address = access.address, end = buffer.begin + buffer.size;
    // A long access, such as memcpy's, is named by the first element that it overruns.
    if (address < end && access.size > end - address) address = end;
    long long element = element_at(name, address), row = name.shape.row, plane = name.shape.plane;
    if (!name.text) text.add("element %lld of ", element);
    add_buffer(text, buffer, name);
    bool is_scalar = buffer.name && buffer.size == name.shape.element && element == 0;
    if (!name.text || is_scalar) return;
    if (plane) text.add("[%lld]", element / plane), element %= plane;
    if (row) text.add("[%lld]", element / row), element %= row;
    text.add("[%lld]", element);
}

const char* verb(unsigned use) {
    return use == AtomicWrite ? "atomically updated" : writes(use) ? "wrote" : "read";
}

}  // namespace kerneldocs

void kd_format_index(char* letters, size_t size, unsigned long long id, dim3 extent) {
    auto x = id % extent.x, y = id / extent.x % extent.y, z = id / extent.x / extent.y;
    if (extent.z > 1) snprintf(letters, size, "(%llu, %llu, %llu)", x, y, z);
    else if (extent.y > 1) snprintf(letters, size, "(%llu, %llu)", x, y);
    else snprintf(letters, size, "%llu", x);
}
