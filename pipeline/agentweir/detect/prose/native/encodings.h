/* Looks for the signs of escapes and encodings in UTF-8. plain.py undoes them. Each text ends in a
 * zero, as a bytes object does. */
enum { FOLD = 1, SOFT_BREAK = 2, RETURN = 4, ESCAPE = 8, DEFANGED = 16 };
enum { CODE = 1, GROUPED_NUMBER = 2, BASE64 = 4 };
enum { SHORTEST_BASE64 = 16, LONGEST_BASE64 = 4000 };

static inline int opens_with(const char *at, const char *sign) {
    while (*sign && *at == *sign) at++, sign++;
    return !*sign;
}

static int find_escapes(const char *at, const char *end) {
    int signs = 0;
    for (; (at += strcspn(at, "\r\\=[(")) < end; at++) {
        int ends_a_line = at[1] == '\n' || at[1] == '\r';
        if (*at == '\r') signs |= RETURN;
        else if (*at == '=') signs |= ends_a_line * SOFT_BREAK;
        else if (*at == '\\')
            signs |= (ends_a_line || opens_with(at, "\\\\\\n")) * FOLD |
                     (at[1] == 'u' || at[1] == 'x' || at[1] == '/') * ESCAPE;
        else if (opens_with(at, "[.]") || opens_with(at, "[at]") || opens_with(at, "(at)") ||
                 opens_with(at, "[dot]"))
            signs |= DEFANGED;
    }
    return signs;
}

static inline int is_hex(uint8_t c) { return is_digit(c) || (uint8_t)((c | 32) - 'a') < 6; }

/* The number that a character stands for in base64, in either of its alphabets. */
static inline uint32_t base64_digit(uint8_t c) {
    if (is_letter(c)) return is_upper(c) ? c - 'A' : c - 'a' + 26;
    return is_digit(c) ? c - '0' + 52 : 62 + (c == '_' || c == '/');
}

/* Whether the first twelve bytes that a run decodes to could open a printable text. */
static int may_be_text(Cursor run) {
    uint32_t bits = 0;
    for (int i = 0, missing = 0; i < SHORTEST_BASE64; i++) {
        bits = bits << 6 | base64_digit(run[i]);
        if (i % 4 == 0) continue;
        uint8_t byte = (uint8_t)(bits >> (6 - 2 * (i % 4)));
        if ((byte < ' ' && byte != '\n') || ((byte & 0xC0) == 0x80) != (missing > 0)) return 0;
        missing = missing ? missing - 1 : (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
    }
    return 1;
}

static int find_encodings(Cursor text, Cursor end) {
    static const uint8_t IS_BASE64[256] = {['0' ... '9'] = 1, ['A' ... 'Z'] = 1, ['a' ... 'z'] = 1,
                                           ['+'] = 1, ['/'] = 1, ['-'] = 1, ['_'] = 1};
    static const uint8_t MAY_BE_A_SIGN[256] = {['0' ... '9'] = 1, ['%'] = 1, ['&'] = 1};
    int signs = 0;
    size_t run = 0;
    for (Cursor at = text; at < end; at++) {
        run = (run + 1) & -(size_t)IS_BASE64[*at];
        if (run == SHORTEST_BASE64 ? may_be_text(at + 1 - run) : run > LONGEST_BASE64) signs |= BASE64;
        if (!MAY_BE_A_SIGN[*at]) continue;
        if (*at == '%') signs |= (is_hex(at[1]) && is_hex(at[2])) * CODE;
        else if (*at == '&') signs |= (is_letter(at[1]) || at[1] == '#') * CODE;
        else if (end - at > 7 && is_digit(at[1]) && at[2] == ' ' && at[7] == ' ' && !is_lower(at[3]))
            signs |= GROUPED_NUMBER;
    }
    return signs;
}
