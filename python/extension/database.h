/* Database: targets that the library has checked and encoded, and may keep on a card. */
#ifndef EXTENSION_DATABASE_H
#define EXTENSION_DATABASE_H

#include "glue.h"

extern PyType_Spec database_spec;
extern PyTypeObject *database_type;

#endif
