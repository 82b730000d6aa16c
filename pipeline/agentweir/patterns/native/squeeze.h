/* Squeezes text for the filter, without the branch on each byte that bytes.translate takes. */
#ifndef AGENTWEIR_SQUEEZE_H
#define AGENTWEIR_SQUEEZE_H

#include <Python.h>
#include <stdint.h>

static uint8_t squeezed_byte[256], is_kept[256];

static void prepare_squeeze(void) {
    for (int c = 0; c < 256; c++) {
        squeezed_byte[c] = (uint8_t)(c >= 'A' && c <= 'Z'   ? c + 32
                                     : c >= '0' && c <= '9' ? '0'
                                                            : c);
        is_kept[c] = c != ' ' && (c < '\t' || c > '\r');
    }
}

static PyObject *squeeze(PyObject *Py_UNUSED(module), PyObject *data) {
    char *text;
    Py_ssize_t size, kept = 0;
    if (PyBytes_AsStringAndSize(data, &text, &size)) return NULL;
    uint8_t *buffer = malloc((size_t)size + 1);
    if (!buffer) return PyErr_NoMemory();
    for (const uint8_t *at = (uint8_t *)text, *end = at + size; at < end; at++) {
        uint8_t byte = *at;
        buffer[kept] = squeezed_byte[byte];
        kept += is_kept[byte];
    }
    PyObject *squeezed = PyBytes_FromStringAndSize((char *)buffer, kept);
    free(buffer);
    return squeezed;
}

#endif
