// A cache behind the inline ones, for the sites that see many classes.
#pragma once

#include <php-aot/frame.h>

namespace php {

// Maps a class and an interned name, as seen from the running code's class, to a `Fact`. Both outlive the program's
// code. A new entry replaces whichever was in its place.
template <class Fact>
class ClassCache {
public:
    template <class LookUp>
    Fact& get(Class subject, zend_string* name, LookUp look_up) {
        Class scope = own_class(EG(current_execute_data));
        uintptr_t mixed = (uintptr_t(subject) * 31 + uintptr_t(name)) * 31 + uintptr_t(scope);
        Entry& entry = entries[mixed * 0x9e3779b97f4a7c15 >> (64 - bits)];
        if (UNEXPECTED(entry.subject != subject || entry.name != name || entry.scope != scope)) {
            entry = {subject, name, scope, look_up()};
        }
        return entry.fact;
    }

private:
    static constexpr int bits = 13;

    struct Entry {
        Class subject;
        zend_string* name;
        Class scope;
        Fact fact;
    };

    Entry entries[1 << bits];
};

}  // namespace php
