/* Finds the words of a text, by their stems, and the names that are joined from several words. */
enum { WORD = '=', NAME = '^', RARITY_BITS = 18, LONGEST_WORD = 40 };

static inline int ends_with(Cursor start, Cursor end, const char *ending, int least_left) {
    int size = (int)strlen(ending);
    if (end - start < size + least_left) return 0;
    for (int i = 0; i < size; i++)
        if ((end[i - size] | 32) != ending[i]) return 0;
    return 1;
}

/* Where an English word's stem ends, so that "deletes", "deleting" and "deletion" are alike. */
static inline Cursor stem_end(Cursor start, Cursor end) {
    if (end - start < 4) return end;
    if (ends_with(start, end, "s", 3) && !ends_with(start, end, "ss", 0)) end--;
    if (ends_with(start, end, "ing", 3) || ends_with(start, end, "ion", 4)) end -= 3;
    else if (ends_with(start, end, "ed", 3)) end -= 2;
    if (ends_with(start, end, "e", 3)) end--;
    if (ends_with(start, end, "i", 3) || ends_with(start, end, "y", 3)) end--;
    return end - (end - start > 3 && is_letter(end[-1]) && end[-1] == end[-2]);
}

/* The end of one part of a word in camel case. */
static inline Cursor after_part(Cursor at, Cursor end) {
    for (at++; at < end; at++)
        if (is_upper(*at) && (is_lower(at[-1]) || (is_upper(at[-1]) && end - at > 2 &&
                                                   is_lower(at[1]) && is_lower(at[2]))))
            break;
    return at;
}

/* Where a digest's rarity stands in the table: at the bits that its first three characters hold. */
static inline size_t rarity_place(uint64_t hash) { return hash & ((1 << RARITY_BITS) - 1); }

/* Adds a word, unless it is so common that its rarity is 0. */
static inline void add_word(Values *found, Cursor start, Cursor end, const uint8_t *rarities) {
    uint64_t hash = hash_more(NO_HASH, start, stem_end(start, end));
    if (rarities[rarity_place(digest_hash(WORD, hash))]) add_hashed(found, WORD, hash, start, end);
}

static void find_words(Values *found, Cursor at, Cursor end, const uint8_t *rarities) {
    Cursor joined_end = at;
    while (at < end && found->count < found->most) {
        Cursor start = at, after = after_word(at, end);
        if (after == at) {
            at = is_escape(at, end) ? at + 2 : after_character(at, end);
            continue;
        }
        /* An address is one value. Its parts would match the mere name of its owner. */
        if (at >= joined_end && PUNCTUATION[peek(after, end, 0)] & JOINS && is_alnum(*at)) {
            joined_end = after_joined(at, end);
            size_t size = (size_t)(joined_end - at);
            if (memchr(at, '@', size) && memchr(at, '.', size) && !memchr(at, '/', size)) {
                at = joined_end;
                continue;
            }
        }
        int parts = 0;
        for (;;) {
            /* A longer run is a key or an encoding, whose parts say nothing. */
            for (Cursor next; after - at <= LONGEST_WORD && at < after; at = next, parts++)
                add_word(found, at, next = after_part(at, after), rarities);
            at = after;
            uint8_t joiner = peek(at, end, 0);
            if ((joiner != '_' && joiner != '-') || !is_alnum(peek(at, end, 1))) break;
            after = after_word(++at, end);
        }
        if (parts > 1) add_value(found, NAME, start, at);
    }
}

static inline size_t rarity_place_of(Cursor digest) {
    return base64_digit(digest[1]) | base64_digit(digest[2]) << 6 | base64_digit(digest[3]) << 12;
}
