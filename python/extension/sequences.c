/* Sequences: a list of Python's strings as the library takes it. No letter is copied. */
#include "native.h"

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
    adiag_sequence *items = resize_array(self->items, capacity, sizeof *items);
    if (!items)
        return false;
    self->items = items;
    PyObject **owners = resize_array(self->owners, capacity, sizeof(PyObject *));
    if (!owners)
        return false;
    self->owners = owners;
    self->capacity = capacity;
    return true;
}

static bool is_plain(PyObject *item)
{
    return Py_IS_TYPE(item, &PyUnicode_Type) || Py_IS_TYPE(item, &PyBytes_Type);
}

bool is_circular(PyObject *owner)
{
    return !is_plain(owner) && PyObject_HasAttrString(owner, "circular");
}

/* Takes over the reference to `owner`, for which there must be room. */
static bool append(sequences_object *self, PyObject *owner)
{
    adiag_sequence *item = &self->items[self->count];
    self->owners[self->count++] = owner;
    if (!borrow_letters(owner, item))
        return false;
    self->letters += item->length;
    self->longest = Py_MAX(self->longest, item->length);
    return true;
}

/* Takes a list's items as far as they are str or bytes, for which no Python runs that could change
 * it. Reading a string's header is a cache miss, so the headers are fetched some items ahead. */
static bool take_plain_items(sequences_object *self, PyObject *list)
{
    enum { AHEAD = 32, HEADER_BYTES = 40 };
    const size_t count = (size_t)PyList_Size(list);
    if (!reserve(self, count + 1))
        return false;
    for (size_t next = 0; self->count < count;) {
        for (; next < count && next < self->count + AHEAD; next++) {
            self->owners[next] = PyList_GetItem(list, (Py_ssize_t)next);
            __builtin_prefetch(self->owners[next], 1);
            __builtin_prefetch((char *)self->owners[next] + HEADER_BYTES - 1);
        }
        PyObject *item = self->owners[self->count];
        if (!is_plain(item))
            break;
        Py_INCREF(item);
        if (!append(self, item))
            return false;
    }
    return true;
}

static void take_items(sequences_object *self, PyObject *source, PyObject *convert)
{
    const size_t first = self->count;
    PyObject *iterator = PyObject_GetIter(source);
    for (PyObject *item; iterator && (item = PyIter_Next(iterator));) {
        PyObject *owner = NULL;
        if (self->count < self->capacity || reserve(self, 2 * self->count + 1))
            owner = is_plain(item) ? Py_NewRef(item)
                                   : PyObject_CallFunctionObjArgs(convert, item, NULL);
        Py_DECREF(item);
        if (!owner || !append(self, owner))
            break;
    }
    Py_XDECREF(iterator);
    for (size_t index = first; !PyErr_Occurred() && index < self->count; index++) {
        if (!is_circular(self->owners[index]))
            continue;
        if (self->circular || (self->circular = calloc(self->count, sizeof(bool))))
            self->circular[index] = true;
        else
            PyErr_NoMemory();
    }
}

/* Sequences(iterable, convert): `convert` makes a str or bytes of an item that is neither. */
static PyObject *sequences_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *source, *convert;
    sequences_object *self =
        PyArg_ParseTuple(arguments, "OO", &source, &convert) ? object_new(type) : NULL;
    if (!self)
        return NULL;
    if (!PyList_CheckExact(source)) {
        take_items(self, source, convert);
    } else if (take_plain_items(self, source)) {
        PyObject *rest = PyList_GetSlice(source, (Py_ssize_t)self->count, PY_SSIZE_T_MAX);
        if (rest)
            take_items(self, rest, convert);
        Py_XDECREF(rest);
    }
    if (self->count == 0 && !PyErr_Occurred())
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
