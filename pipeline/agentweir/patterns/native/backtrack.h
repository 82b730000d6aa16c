/* Decides patterns with back-references, by backtracking as the ECMAScript standard describes.
 * It shares the machine's budget. back_references.py writes the instructions. */
#ifndef AGENTWEIR_BACKTRACK_H
#define AGENTWEIR_BACKTRACK_H

#include "positions.h"

enum { ACCEPT, STEP, FORK, JUMP, CLEAR, MARK, CLOSE, REFER, ROUND, AGAIN, ASSERT, WORD_EDGE };
enum { LONGEST_TRAIL = 4 << 20 };

/* An entry of the undo trail: a fork's instruction and position or, where `where` is negative, a
 * register (~where) and its old value. */
typedef struct {
    int32_t where, value;
} Crumb;

typedef struct {
    Machine *m;
    const Subject *s;
    int32_t *registers;
    Crumb *trail;
    int64_t depth, room;
} Backtracker;

static inline void leave_crumb(Backtracker *b, int32_t where, int32_t value) {
    if (b->depth == b->room) {
        if (b->room == LONGEST_TRAIL) longjmp(b->m->give_up, 1);
        int64_t room = b->room ? 2 * b->room : 128;
        b->trail = allocated(b->m, realloc(b->trail, (size_t)room * sizeof(Crumb)));
        b->room = room;
    }
    b->trail[b->depth++] = (Crumb){where, value};
}

static inline void assign(Backtracker *b, int32_t number, int32_t value) {
    if (b->registers[number] == value) return;
    leave_crumb(b, ~number, b->registers[number]);
    b->registers[number] = value;
}

/* Undoes assignments back to the latest fork above `floor`, and returns that fork or NULL. */
static inline const Crumb *retreat(Backtracker *b, int64_t floor) {
    while (b->depth > floor) {
        const Crumb *crumb = &b->trail[--b->depth];
        if (crumb->where >= 0) return crumb;
        b->registers[~crumb->where] = crumb->value;
    }
    return NULL;
}

/* Removes the forks above `floor` and keeps the assignments. A look-around is never entered again,
 * but its captures must still be undone later. */
static void forget_forks(Backtracker *b, int64_t floor) {
    int64_t kept = floor;
    for (int64_t i = floor; i < b->depth; i++)
        if (b->trail[i].where < 0) b->trail[kept++] = b->trail[i];
    b->depth = kept;
}

static inline bool is_in(const Backtracker *b, int32_t class, int64_t position) {
    return position >= 0 && is_member(b->s, &b->m->classes[class], position);
}

static bool is_repeated(Backtracker *b, int64_t original, int64_t at, int64_t length) {
    const Subject *s = b->s;
    if (at < 0 || at + length > s->length) return false;
    int64_t same = 0;
    while (same < length && s->bytes[original + same] == s->bytes[at + same] &&
           unit_at(s, original + same) == unit_at(s, at + same))
        same++;
    spend(b->m, same / 4);
    return same == length;
}

/* The end of the match that JavaScript would find from a position, or -1. */
static int32_t backtrack(Backtracker *b, const int32_t *op, int32_t at) {
    const int32_t *code = b->m->code, *registers = b->registers;
    int64_t floor = b->depth;
    for (;;) {
        spend(b->m, 1);
        bool holds = true;
        switch (op[0]) {
        case ACCEPT:
            return at;
        case STEP:
            holds = is_in(b, op[1], at - op[2]);
            at += op[2] ? -1 : 1;
            op += 3;
            break;
        case FORK:
            leave_crumb(b, (int32_t)(op - code) + op[1], at);
            op += 2;
            break;
        case JUMP:
            op += op[1];
            break;
        case CLEAR:
        case MARK:
            assign(b, op[1], op[0] == MARK ? at : 0);
            op += 2;
            break;
        case CLOSE: {
            int32_t opened = registers[op[1] + 2];
            assign(b, op[1], opened < at ? at - opened : opened - at);
            assign(b, op[1] + 1, opened < at ? opened : at);
            op += 2;
            break;
        }
        case REFER: {
            int32_t length = registers[op[1]];
            holds = is_repeated(b, registers[op[1] + 1], op[2] ? at - length : at, length);
            at += op[2] ? -length : length;
            op += 3;
            break;
        }
        case ROUND: {
            int32_t done = registers[op[1]];
            const int32_t *first = op + 6, *second = op + op[5];
            if (done == op[3]) {
                first = second;
            } else if (done >= op[2]) {
                leave_crumb(b, (int32_t)((op[4] ? first : second) - code), at);
                if (op[4]) first = second;
            }
            op = first;
            break;
        }
        case AGAIN: {
            const int32_t *round = op - op[1];
            int32_t done = registers[round[1]];
            /* An optional round may not be empty. */
            holds = done < round[2] || !op[2] || at != registers[round[1] + 1];
            if (done < round[2] || round[3] != UNBOUNDED) assign(b, round[1], done + 1);
            op = round;
            break;
        }
        case ASSERT: {
            int64_t before = b->depth;
            holds = (backtrack(b, op + 3, at) >= 0) != op[1];
            forget_forks(b, before);
            op += op[2];
            break;
        }
        case WORD_EDGE:
            holds = (is_in(b, op[1], at - 1) != is_in(b, op[1], at)) != op[2];
            op += 3;
            break;
        }
        if (holds) continue;
        const Crumb *fork = retreat(b, floor);
        if (!fork) return -1;
        op = code + fork->where;
        at = fork->value;
    }
}

#endif
