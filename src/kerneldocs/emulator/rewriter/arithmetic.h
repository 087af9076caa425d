// Gives device code a GPU's results where C++ leaves them undefined: a float that does not fit its
// integer type saturates, and a shift by the whole width or more shifts every bit out.
// The other half is include/kerneldocs/arithmetic.h.
#pragma once

#include "declarations.h"

namespace rewriter {

inline bool is_integer_type(string_view token) {
    return among(token,
                 {"int", "unsigned", "signed", "long", "short", "char", "size_t", "uint", "int8_t",
                  "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"});
}

class ArithmeticRewriter {
  public:
    explicit ArithmeticRewriter(Tokens& program) : tokens(program) {}

    // Called for each token of device code.
    void visit(int i) {
        if (tokens[i] == "<" && tokens.after(i) > i + 1) closers.insert(tokens.after(i) - 1);
        if (tokens.are(i, {"<", "<"}) || tokens.are(i, {">", ">"})) shift(i);
        if (is_integer_type(tokens[i]) && !is_integer_type(tokens[i - 1])) conversion(i);
        if (starts_statement(i)) assignment(i);
    }

  private:
    Tokens& tokens;
    std::set<int> closers;  // of template arguments

    // `a << b` becomes `a << Shift() << b`, which needs no knowledge of where the operands end.
    void shift(int i) {
        string_view count = tokens[i + 2];
        bool is_small_literal = !count.empty() && is_digit(count[0]) && count.size() <= 2 &&
                                atoi(count.data()) < 32 && !among(tokens[i + 3], {"+", "*"});
        if (tokens[i - 1] == "operator" || is_small_literal ||
            tokens.end_of(i) != tokens.start_of(i + 1) || closers.count(i) ||
            closers.count(i + 1) || tokens[i - 1] == tokens[i] || tokens[i - 1] == "..." ||
            among(count, {"", "=", "...", tokens[i]}))
            return;
        tokens.append(i + 1, concat({" ::kerneldocs::Shift() ", tokens[i], tokens[i]}));
    }

    bool follows_operand(int i) const {
        return (tokens.is_name(i - 1) && !among(tokens[i - 1], {"return", "else"})) ||
               tokens[i - 1] == "]";
    }

    void conversion(int start) {
        int end = start;
        while (is_integer_type(tokens[end])) ++end;
        Range value = {none, none};
        if (tokens[start - 1] == "(" && tokens[end] == ")" && !follows_operand(start - 1)) {
            value = {end + 1, end_of_operand(end + 1)};  // (int)x
        } else if (tokens.are(start - 2, {"static_cast", "<"}) && tokens.are(end, {">", "("})) {
            value = {end + 2, tokens.last_of_group(end + 1)};
        } else if (tokens[end] == "(" && !follows_operand(start) && starts_value(end + 1) &&
                   !among(tokens[start - 1], {";", "{", "}", "<"})) {
            value = {end + 1, tokens.last_of_group(end)};  // int(x)
        } else if (tokens.is_name(end) && tokens[end + 1] == "=" && tokens[end + 2] != "{") {
            value = {end + 2, end_of_initializer(end + 2)};  // int i = x
        }
        convert(value, tokens.joined(start, end));
    }

    bool starts_statement(int i) const {
        if (tokens[i - 1] != ")") return among(tokens[i - 1], {";", "{", "}", "else"});
        return among(tokens[tokens.partner(i - 1) - 1], {"if", "for", "while"});
    }

    // A statement such as `out[i].x = value;`
    void assignment(int start) {
        bool is_declaration =
            is_builtin_type(tokens[start]) ||
            (tokens.is_name(start) && tokens[start + 1] == "(" && !starts_value(start + 2));
        if (is_declaration || among(tokens[start], {"if", "else", "for", "while", "do", "return"}))
            return;
        int equals = end_of_operand(start);
        if (equals == none || tokens[equals] != "=" || among(tokens[equals + 1], {"=", "{"}))
            return;
        int end = equals;
        while (!among(tokens[end], {"", ",", ";", ")", "}"})) end = tokens.last_of_group(end) + 1;
        if (tokens[end] == ";")
            convert({equals + 1, end}, concat({"decltype(", tokens.joined(start, equals), ")"}));
    }

    // The edits go on the tokens around the value, so that they enclose those made inside it.
    void convert(Range value, string_view type) {
        if (value.end <= value.start || is_other_literal(value)) return;
        tokens.append(value.start - 1, concat({" ::kerneldocs::convertible<", type, ">(("}));
        tokens.prepend(value.end, "))");
    }

    // A literal that is no float. Passed through a function, 0 would no longer be a null pointer.
    bool is_other_literal(Range range) const {
        string_view token = tokens[range.start];
        if (range.end != range.start + 1) return false;
        return token == "__null" || token[0] == '"' ||
               (is_digit(token[0]) && token.find_first_of(".eE") == npos);
    }

    // Otherwise the parentheses after a type may belong to a declarator.
    bool starts_value(int i) const {
        return !among(tokens[i], {"*", "&", ")"}) && !is_builtin_type(tokens[i]) &&
               !is_qualifier(tokens[i]);
    }

    // The end_of functions return `none` if they cannot be sure.
    int end_of_initializer(int i) const {
        for (; !among(tokens[i], {"", ",", ";", ")", ">"}); i = tokens.last_of_group(i) + 1)
            if (tokens[i] == "<") return none;
        return among(tokens[i], {",", ";"}) ? i : none;
    }

    int end_of_operand(int i) const {
        while (among(tokens[i], {"-", "+", "*"})) ++i;
        if (tokens[i] == "(") {
            int after = tokens.last_of_group(i) + 1;
            // The parentheses may be another cast.
            if (!starts_value(i + 1) || tokens.is_name(after) ||
                (!tokens[after].empty() && is_digit(tokens[after][0])) ||
                among(tokens[after], {"(", "::", "!", "~"}) ||
                (after == i + 3 && among(tokens[after], {"-", "+", "*", "&"})))
                return none;
            i = after;
        } else if (tokens.is_name(i) || (!tokens[i].empty() && is_digit(tokens[i][0]))) {
            if (among(tokens[i], {"const", "noexcept", "mutable", "override", "sizeof"}))
                return none;
            ++i;
        } else {
            return none;
        }
        while (true) {
            if (among(tokens[i], {"(", "["})) i = tokens.last_of_group(i) + 1;
            else if (among(tokens[i], {".", "->", "::"})) i += 2;
            else break;
        }
        bool may_go_on = tokens.after(i) > i + 1 || tokens.are(i, {"+", "+"}) ||
                         tokens.are(i, {"-", "-"}) || tokens.is_name(i);
        return may_go_on || i > tokens.size() ? none : i;
    }
};

}  // namespace rewriter
