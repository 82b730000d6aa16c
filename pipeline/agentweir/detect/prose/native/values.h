/* Finds the values that a text names. A value's digest is a mark for its kind and six characters.
 * Workers store digests, so a change here needs a migration of provenance's state. */
enum { DIGEST_SIZE = 7, MOST_DIGESTS = 2048, LONGEST_VALUE = 2000 };
enum { ADDRESS = '@', DOTTED_NAME = '.', PATH = '/', ID = '#' };

typedef struct {
    Cursor start, end;
    uint64_t hash;
    char kind;
} Value;

typedef struct {
    int count, most, slot_count;
    Value values[MOST_DIGESTS];
    uint16_t slots[2 * MOST_DIGESTS]; /* A hash set of the values, as their numbers from 1. */
} Values;

static inline uint64_t digest_hash(char kind, uint64_t hash) {
    return mixed(hash + (uint64_t)kind) >> 28;
}

static void add_hashed(Values *found, char kind, uint64_t hash, Cursor start, Cursor end) {
    if (found->count >= found->most) return;
    hash = digest_hash(kind, hash);
    size_t last = (size_t)found->slot_count - 1, slot = hash & last;
    for (; found->slots[slot]; slot = (slot + 1) & last)
        if (found->values[found->slots[slot] - 1].hash == hash) return;
    found->values[found->count++] = (Value){start, end, hash, kind};
    found->slots[slot] = (uint16_t)found->count;
}

static void add_value(Values *found, char kind, Cursor start, Cursor end) {
    add_hashed(found, kind, hash_more(NO_HASH, start, end), start, end);
}

static void write_digest(const Value *value, char *out) {
    static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    out[0] = value->kind;
    for (int i = 1; i < DIGEST_SIZE; i++) out[i] = ALPHABET[value->hash >> 6 * (i - 1) & 63];
}

static int is_date(Cursor at, Cursor end) {
    return end - at >= 10 && is_digit(at[0]) && is_digit(at[3]) && at[4] == '-' && at[7] == '-';
}

/* Adds one piece of a link or path, if it is an address, a host, a file's name or an id. */
static void add_piece(Values *found, Cursor start, Cursor end) {
    while (start < end && !is_alnum(*start)) start++;
    start = without_www(start, end);
    Cursor at_sign = NULL, last_dot = NULL;
    int digits = 0, letters = 0, dots = 0;
    for (Cursor at = start; at < end; at++) {
        digits += is_digit(*at), letters += is_letter(*at);
        if (*at == '@') at_sign = at;
        if (*at == '.') last_dot = at, dots++;
    }
    int has_ending = last_dot && end - last_dot > 2 && is_letter(last_dot[1]);
    if (at_sign && last_dot && last_dot > at_sign && (has_ending || dots > 2)) {
        add_value(found, ADDRESS, start, end);
    } else if (has_ending || (dots == 3 && !letters)) {
        add_value(found, DOTTED_NAME, start, end);
    } else if (!dots && !is_date(start, end) && (digits >= 5 || (digits > 1 && letters > 3))) {
        add_value(found, ID, start, end);
    }
}

/* Adds the pieces of joined words. A path counts by its last two, wherever it is rooted. */
static void add_joined(Values *found, Cursor start, Cursor end, int is_rooted) {
    Cursor piece = start, last = NULL, before = NULL, path_end = NULL;
    int slashes = 0, in_query = 0, dots = 0;
    for (Cursor at = start; at <= end; at++) {
        dots += at < end && *at == '.';
        if (at < end && !(PUNCTUATION[*at] & SPLITS_A_LINK)) continue;
        int is_scheme = at < end && *at == ':' && peek(at, end, 1) == '/';
        if (at > piece && !is_scheme) {
            add_piece(found, piece, at);
            int follows = piece > start && piece[-1] == '/';
            if (!in_query && (follows || !slashes))
                before = follows ? last : NULL, last = piece, path_end = at;
        }
        if (at == end) break;
        slashes += *at == '/', in_query |= *at == '?' || *at == '#';
        piece = at + 1;
    }
    if (before && (is_rooted || dots || slashes > 1))
        add_value(found, PATH, without_www(before, path_end), path_end);
}

static void find_values(Values *found, Cursor text, Cursor end) {
    for (Cursor at = text; at < end && found->count < found->most;) {
        /* Letters alone are no value, so it looks for what else one has, and then goes back. */
        Cursor passed = at;
        while (at < end && !is_digit(*at) && !(PUNCTUATION[*at] & JOINS)) at++;
        if (at == end) break;
        Cursor start = at, letters_end = at;
        while (start > passed && is_letter(start[-1])) start--;
        start += start > passed && start < at && is_escape(start - 1, end);
        if (start == at && !is_digit(*at)) {
            at++;
            continue;
        }
        at = after_joined(at, end);
        /* A bracket after it makes it a call in source code. */
        if (at > letters_end && at - start <= LONGEST_VALUE && peek(at, end, 0) != '(') {
            int is_rooted = start > text && (start[-1] == '/' || start[-1] == '.');
            add_joined(found, start, at, is_rooted);
        }
    }
}
