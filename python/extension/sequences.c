/* Sequences: a list of Python's strings as the library takes it. No letter is copied. */
#include "native.h"

bool borrow_letters(PyObject *owner, adiag_sequence *letters)
{
    Py_ssize_t length = 0;
    char *bytes = NULL;
    if (Py_IS_TYPE(owner, &PyUnicode_Type) || PyUnicode_Check(owner))
        letters->letters = PyUnicode_AsUTF8AndSize(owner, &length);
    else
        letters->letters = PyBytes_AsStringAndSize(owner, &bytes, &length) == 0 ? bytes : NULL;
    letters->length = (size_t)length;
    return letters->letters != NULL;
}

static bool is_plain(PyObject *item)
{
    return Py_IS_TYPE(item, &PyUnicode_Type) || Py_IS_TYPE(item, &PyBytes_Type);
}

bool add_sequence(sequences_object *self, PyObject *owner)
{
    const size_t index = self->count++;
    self->owners[index] = owner;
    if (!borrow_letters(owner, &self->items[index]))
        return false;
    self->letters += self->items[index].length;
    self->longest = MAX(self->longest, self->items[index].length);
    if (!is_plain(owner) && PyObject_HasAttrString(owner, "circular"))
        self->has_circles = self->circular[index] = true;
    return true;
}

/* Reading a string's header is a cache miss, so the headers are fetched some items ahead. */
static bool take_items(sequences_object *self, PyObject *list, size_t count, PyObject *convert)
{
    enum { AHEAD = 32, HEADER_BYTES = 40 };
    PyObject **owners = self->owners;
    for (size_t index = 0, next = 0; index < count; index++) {
        for (; next < count && next < index + AHEAD; next++) {
            if (!(owners[next] = PyList_GetItem(list, (Py_ssize_t)next)))
                return false;
            __builtin_prefetch(owners[next], 1);
            __builtin_prefetch((char *)owners[next] + HEADER_BYTES - 1);
        }
        PyObject *item = owners[index], *owner = item;
        Py_INCREF(item);
        if (!is_plain(item)) {
            owner = PyObject_CallFunctionObjArgs(convert, item, NULL);
            Py_DECREF(item);
            next = index + 1; /* the Python that ran may have changed the list */
        }
        if (!owner || !add_sequence(self, owner))
            return false;
    }
    return true;
}

/* Sequences(list, convert): `convert` makes a str or bytes of an item that is neither. */
static PyObject *sequences_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *list, *convert;
    sequences_object *self = PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &list, &convert)
                                 ? (sequences_object *)PyType_GenericAlloc(type, 0)
                                 : NULL;
    if (!self)
        return NULL;
    const size_t count = (size_t)PyList_Size(list);
    self->items = allocate(count, sizeof *self->items, NULL);
    self->owners = allocate(count, sizeof(PyObject *), NULL);
    self->circular = calloc(count, sizeof *self->circular);
    if (!self->items || !self->owners || !self->circular)
        PyErr_NoMemory();
    else if (take_items(self, list, count, convert))
        return (PyObject *)self;
    Py_DECREF((PyObject *)self);
    return NULL;
}

static void sequences_dealloc(sequences_object *self)
{
    for (size_t index = 0; index < self->count; index++)
        Py_DECREF(self->owners[index]);
    free(self->owners);
    free(self->items);
    free(self->circular);
    object_free(self);
}

static Py_ssize_t sequences_length(sequences_object *self)
{
    return (Py_ssize_t)self->count;
}

static PyObject *sequences_item(sequences_object *self, Py_ssize_t index)
{
    if ((size_t)index >= self->count)
        return PyErr_Format(PyExc_IndexError, "there are only %zu sequences", self->count);
    return Py_NewRef(self->owners[index]);
}

PyType_Spec sequences_spec = {"antidiag._native.Sequences", sizeof(sequences_object), 0,
                              Py_TPFLAGS_DEFAULT,
                              (PyType_Slot[]){{Py_tp_new, sequences_new},
                                              {Py_tp_dealloc, sequences_dealloc},
                                              {Py_sq_length, sequences_length},
                                              {Py_sq_item, sequences_item},
                                              {0}}};
