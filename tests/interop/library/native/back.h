#pragma once

/* Calls the library that it is part of. Gives the kind of the error, or 0. */
int call_back_in(int how);
