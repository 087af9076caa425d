// Checks the subscripts of local arrays, which lie on a stack where no hook sees an overrun.
#pragma once

#include "declarations.h"

namespace rewriter {

class LocalArrayRewriter {
  public:
    explicit LocalArrayRewriter(Tokens& program) : tokens(program) {}

    // Called for each token of device code.
    void visit(int i) {
        if (among(tokens[i - 1], {";", "{", "}"})) note_declaration(i);
        auto found = scope_ends.find(tokens[i]);
        // `&a[n]` may point just past the end.
        if (found == scope_ends.end() || i >= found->second || declarators.count(i) ||
            among(tokens[i - 1], {".", "->", "::", "&"}))
            return;
        int rank = 0;
        for (int opening = i + 1; tokens[opening] == "[" && tokens.partner(opening) > opening + 1;
             opening = tokens.partner(opening) + 1) {
            tokens.append(opening, concat({"::kerneldocs::subscript<decltype(", tokens[i], "), ",
                                           std::to_string(rank++), ">(\"", tokens[i], "\", ("}));
            tokens.prepend(tokens.partner(opening), "))");
        }
    }

  private:
    Tokens& tokens;
    std::map<string_view, int> scope_ends;  // by the name of an array
    std::set<int> declarators;

    // To take something else for an array does no harm, since the check goes by its real type.
    void note_declaration(int start) {
        int i = start;
        for (; tokens.is_name(i) || among(tokens[i], {"::", "*", "<"}) ||
               (tokens[i] == "(" && is_annotation(tokens, i));
             i = tokens.after(i))
            if (among(tokens[i], {"return", "else", "do", "delete", "case"})) return;
        int end = end_of_declaration(tokens, start);
        if (end == none || !among(tokens[i], {"[", "=", ","}) ||
            !declarator_in(tokens, {start, i}, false).is_named)
            return;
        for (Range part : split_at_commas(tokens, start, end)) {
            auto [name, is_named] = declarator_in(tokens, part, part.start > start);
            if (!is_named || tokens[name + 1] != "[") continue;
            declarators.insert(name);
            // An inner array of the same name must not end the checks of the outer one.
            int& scope_end = scope_ends[tokens[name]];
            if (!is_shared(start, name) && end > scope_end) scope_end = end_of_scope(end);
        }
    }

    bool is_shared(int start, int name) const {
        for (int i = start; i < name; ++i)
            if (tokens[i] == "__shared__") return true;
        return false;
    }

    int end_of_scope(int i) const {
        while (!among(tokens[i], {"", "}"})) i = tokens.last_of_group(i) + 1;
        return i;
    }
};

}  // namespace rewriter
