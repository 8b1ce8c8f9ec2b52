#include "sequences.h"

PyTypeObject *sequences_type;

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

adiag_batch batch_of(const sequences_object *queries, const sequences_object *targets)
{
    return (adiag_batch){.size = sizeof(adiag_batch),
                         .queries = queries->items,
                         .query_count = queries->count,
                         .targets = targets->items,
                         .target_count = targets->count};
}

double product_cells(const sequences_object *queries, const sequences_object *targets)
{
    return (double)(queries->letters + queries->count * OVERHEAD_LETTERS) *
           (double)(targets->letters + targets->count * OVERHEAD_LETTERS);
}

static bool reserve(sequences_object *self, size_t capacity)
{
    adiag_sequence *items = reallocarray(self->items, capacity, sizeof *items);
    if (items)
        self->items = items;
    PyObject **owners = reallocarray(self->owners, capacity, sizeof(PyObject *));
    if (owners)
        self->owners = owners;
    if (!items || !owners)
        return PyErr_NoMemory();
    self->capacity = capacity;
    return true;
}

/* Takes over the reference to `item`. */
static bool append(sequences_object *self, PyObject *item, PyObject *convert)
{
    PyObject *owner = item;
    if (!Py_IS_TYPE(item, &PyUnicode_Type) && !Py_IS_TYPE(item, &PyBytes_Type)) {
        owner = PyObject_CallFunctionObjArgs(convert, item, NULL);
        Py_DECREF(item);
    }
    if (!owner || (self->count == self->capacity && !reserve(self, 2 * self->count + 1)) ||
        !borrow_letters(owner, &self->items[self->count])) {
        Py_XDECREF(owner);
        return false;
    }
    self->letters += self->items[self->count].length;
    self->owners[self->count++] = owner;
    return true;
}

/* Sequences(iterable, convert): `convert` makes a str or bytes of an item that is neither. */
static PyObject *sequences_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *source, *convert;
    if (!PyArg_ParseTuple(arguments, "OO", &source, &convert))
        return NULL;
    PyObject *iterator = PyObject_GetIter(source);
    sequences_object *self = iterator ? object_new(type) : NULL;
    bool more = self && reserve(self, PyList_Check(source) ? (size_t)PyList_Size(source) + 1 : 1);
    while (more) {
        PyObject *item = PyIter_Next(iterator);
        more = item && append(self, item, convert);
    }
    Py_XDECREF(iterator);
    if (self && self->count == 0 && !PyErr_Occurred())
        PyErr_SetString(PyExc_ValueError, "the list of sequences is empty");
    if (PyErr_Occurred())
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void sequences_dealloc(sequences_object *self)
{
    for (size_t index = 0; index < self->count; index++)
        Py_DECREF(self->owners[index]);
    free(self->owners);
    free(self->items);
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
