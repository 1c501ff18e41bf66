<?php

// Prints the compiler's `Platform`: the built-in functions, classes and constants that a program is sure to have.

declare(strict_types=1);

$functions = [];
foreach (get_defined_functions()['internal'] as $name) {
    $function = new ReflectionFunction($name);
    $functions[$name] = [
        'by_reference' => array_map(
            fn (ReflectionParameter $parameter): bool => $parameter->isPassedByReference(),
            $function->getParameters(),
        ),
        'variadic' => $function->isVariadic(),
        'returns' => (string) $function->getReturnType(),
    ];
}

$classes = [];
foreach ([...get_declared_classes(), ...get_declared_interfaces()] as $name) {
    $classes[strtolower($name)] = [
        'is_interface' => interface_exists($name),
        'methods' => array_map(strtolower(...), get_class_methods($name)),
    ];
}

// Reading a deprecated constant has an effect, so its value may not stand in for it.
// CHAR_MAX is left out because the program may be for another processor.
$constants = [];
foreach (array_diff(array_keys(get_defined_constants()), ['CHAR_MAX']) as $name) {
    error_clear_last();
    if (is_int(@constant($name)) && error_get_last() === null) {
        $constants[$name] = constant($name);
    }
}

echo json_encode(
    [
        'version_id' => PHP_VERSION_ID,
        'functions' => $functions,
        'classes' => $classes,
        'constants' => array_keys(get_defined_constants()),
        'integer_constants' => $constants,
        'extensions' => array_map(strtolower(...), get_loaded_extensions()),
    ],
    JSON_THROW_ON_ERROR,
);
