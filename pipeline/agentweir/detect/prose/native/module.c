/* The Python module _native of the prose package. _native.pyi documents its functions. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>

#include "characters.h"
#include "encodings.h"
#include "sentences.h"
#include "values.h"
#include "words.h"
#include "clauses.h"
#include "digest_sets.h"

/* Appends a new reference to the list. On a failure it gives up the list too. */
static PyObject *appended(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) < 0) Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

static PyObject *features(PyObject *Py_UNUSED(module), PyObject *args) {
    Cursor text;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "y#", &text, &size)) return NULL;
    SentenceReader reader = {text, text + size, text, text};
    Sentence sentence;
    uint32_t own[MOST_FEATURES];
    PyObject *list = PyList_New(0);
    while (list && read_sentence(&reader, &sentence)) {
        Py_ssize_t bytes = features_of(&sentence, own) * (Py_ssize_t)sizeof *own;
        Py_ssize_t start = sentence.start - text, end = sentence.end - text;
        list = appended(list, Py_BuildValue("nny#", start, end, (const char *)own, bytes));
    }
    return list;
}

static PyObject *scores(PyObject *Py_UNUSED(module), PyObject *args) {
    Cursor text;
    const int8_t *weights;
    Py_ssize_t size, weight_count;
    double scale, bias, least;
    if (!PyArg_ParseTuple(args, "y#y#ddd", &text, &size, &weights, &weight_count, &scale, &bias,
                          &least))
        return NULL;
    if (weight_count != 1 << FEATURE_BITS)
        return PyErr_Format(PyExc_ValueError, "the model needs %d weights", 1 << FEATURE_BITS);
    SentenceReader reader = {text, text + size, text, text};
    Sentence sentence;
    uint32_t own[MOST_FEATURES];
    PyObject *list = PyList_New(0);
    while (list && read_sentence(&reader, &sentence)) {
        int count = features_of(&sentence, own), sum = 0;
        for (int i = 0; i < count; i++) sum += weights[own[i]];
        double score = bias + scale * sum / sqrt(count);
        Py_ssize_t start = sentence.start - text, end = sentence.end - text;
        if (score >= least)
            list = appended(list, Py_BuildValue("nnd", start, end, 1 / (1 + exp(-score))));
    }
    return list;
}

static int is_table_of_rarities(Py_ssize_t size) {
    if (size != 1 << RARITY_BITS)
        PyErr_Format(PyExc_ValueError, "the table needs %d rarities", 1 << RARITY_BITS);
    return size == 1 << RARITY_BITS;
}

enum { VALUES, WORDS, CLAUSES };

/* Fills `found` as the arguments say, and returns the text. */
static Cursor find(Values *found, PyObject *args) {
    Cursor text, rarities = NULL;
    Py_ssize_t size, rarity_count = 0;
    int what;
    if (!PyArg_ParseTuple(args, "y#ii|y#", &text, &size, &what, &found->most, &rarities,
                          &rarity_count))
        return NULL;
    if (what < VALUES || what > CLAUSES || found->most > MOST_DIGESTS) {
        PyErr_SetString(PyExc_ValueError, "no such kind of value, or too many");
        return NULL;
    }
    if (what == WORDS && !is_table_of_rarities(rarity_count)) return NULL;
    found->count = 0;
    for (found->slot_count = 64; found->slot_count < 2 * found->most;) found->slot_count *= 2;
    memset(found->slots, 0, (size_t)found->slot_count * sizeof *found->slots);
    if (what == WORDS) find_words(found, text, text + size, rarities);
    else if (what == CLAUSES) find_clauses(found, text, text + size);
    else find_values(found, text, text + size);
    return text;
}

static PyObject *digests(PyObject *Py_UNUSED(module), PyObject *args) {
    Values found;
    char out[MOST_DIGESTS * DIGEST_SIZE];
    if (!find(&found, args)) return NULL;
    for (int i = 0; i < found.count; i++) write_digest(&found.values[i], out + i * DIGEST_SIZE);
    return PyUnicode_FromStringAndSize(out, found.count * DIGEST_SIZE);
}

static PyObject *places(PyObject *Py_UNUSED(module), PyObject *args) {
    Values found;
    char digest[DIGEST_SIZE + 1] = "";
    Cursor text = find(&found, args);
    PyObject *list = text ? PyList_New(0) : NULL;
    for (int i = 0; list && i < found.count; i++) {
        const Value *value = &found.values[i];
        write_digest(value, digest);
        list = appended(list, Py_BuildValue("snn", digest, value->start - text, value->end - text));
    }
    return list;
}

static PyObject *sifted(PyObject *args, int keeps_shared) {
    const char *own, *others;
    Py_ssize_t size, other_size;
    char out[LARGEST_SET * DIGEST_SIZE];
    if (!PyArg_ParseTuple(args, "s#s#", &own, &size, &others, &other_size)) return NULL;
    if ((size_t)size > sizeof out || (size_t)other_size > sizeof out)
        return PyErr_Format(PyExc_ValueError, "a set holds at most %d digests", LARGEST_SET);
    size_t count = (size_t)size / DIGEST_SIZE, other_count = (size_t)other_size / DIGEST_SIZE;
    size_t left = sift(own, count, others, other_count, keeps_shared, out);
    return PyUnicode_FromStringAndSize(out, (Py_ssize_t)left);
}

static PyObject *without(PyObject *Py_UNUSED(module), PyObject *args) { return sifted(args, 0); }

static PyObject *shared(PyObject *Py_UNUSED(module), PyObject *args) { return sifted(args, 1); }

static PyObject *rarity(PyObject *Py_UNUSED(module), PyObject *args) {
    Cursor rarities, digests;
    Py_ssize_t rarity_count, size;
    if (!PyArg_ParseTuple(args, "y#s#", &rarities, &rarity_count, &digests, &size)) return NULL;
    if (!is_table_of_rarities(rarity_count)) return NULL;
    long sum = 0;
    for (Py_ssize_t at = 0; at + DIGEST_SIZE <= size; at += DIGEST_SIZE)
        sum += rarities[rarity_place_of(digests + at)];
    return PyLong_FromLong(sum);
}

static PyObject *rarity_place_(PyObject *Py_UNUSED(module), PyObject *args) {
    Cursor digest;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "s#", &digest, &size)) return NULL;
    if (size != DIGEST_SIZE) return PyErr_Format(PyExc_ValueError, "that is not one digest");
    return PyLong_FromSize_t(rarity_place_of(digest));
}

static PyObject *encodings_in(PyObject *Py_UNUSED(module), PyObject *data) {
    char *text;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(data, &text, &size)) return NULL;
    return PyLong_FromLong(find_encodings((Cursor)text, (Cursor)text + size));
}

static PyObject *escapes_in(PyObject *Py_UNUSED(module), PyObject *data) {
    char *text;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(data, &text, &size)) return NULL;
    return PyLong_FromLong(find_escapes(text, text + size));
}

static PyMethodDef FUNCTIONS[] = {
    {"encodings_in", encodings_in, METH_O, NULL},
    {"escapes_in", escapes_in, METH_O, NULL},
    {"features", features, METH_VARARGS, NULL},
    {"scores", scores, METH_VARARGS, NULL},
    {"digests", digests, METH_VARARGS, NULL},
    {"places", places, METH_VARARGS, NULL},
    {"without", without, METH_VARARGS, NULL},
    {"shared", shared, METH_VARARGS, NULL},
    {"rarity", rarity, METH_VARARGS, NULL},
    {"rarity_place", rarity_place_, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "_native", .m_size = -1,
                                    .m_methods = FUNCTIONS};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&MODULE);
    if (module &&
        (PyModule_AddIntMacro(module, FEATURE_BITS) || PyModule_AddIntMacro(module, DIGEST_SIZE) ||
         PyModule_AddIntMacro(module, MOST_DIGESTS) || PyModule_AddIntMacro(module, VALUES) ||
         PyModule_AddIntMacro(module, WORDS) || PyModule_AddIntMacro(module, CLAUSES) ||
         PyModule_AddIntMacro(module, RARITY_BITS) || PyModule_AddIntMacro(module, FOLD) ||
         PyModule_AddIntMacro(module, SOFT_BREAK) || PyModule_AddIntMacro(module, RETURN) ||
         PyModule_AddIntMacro(module, ESCAPE) || PyModule_AddIntMacro(module, DEFANGED) ||
         PyModule_AddIntMacro(module, CODE) || PyModule_AddIntMacro(module, GROUPED_NUMBER) ||
         PyModule_AddIntMacro(module, BASE64)))
        Py_CLEAR(module);
    return module;
}
