<?php

// Prints the `Declarations` of this PHP and of the extensions that it loads.

declare(strict_types=1);

$spell = static function (?ReflectionType $type): string {
    $text = (string) $type;
    return str_starts_with($text, '?') ? substr($text, 1) . '|null' : $text;
};

$describe = static fn (ReflectionFunctionAbstract $function): array => [
    'name' => $function->getName(),
    'parameters' => array_map(
        static fn (ReflectionParameter $parameter): array => [
            'name' => $parameter->getName(),
            'accepts' => $spell($parameter->getType()),
            'is_optional' => $parameter->isOptional(),
            'is_variadic' => $parameter->isVariadic(),
            'by_reference' => $parameter->isPassedByReference(),
        ],
        $function->getParameters(),
    ),
    'returns' => $spell($function->getReturnType()),
    'access' => [
        'is_static' => $function->isStatic(),
        'is_hidden' => $function instanceof ReflectionMethod && !$function->isPublic(),
    ],
    'is_builtin' => true,
];

$functions = [];
foreach (get_defined_functions()['internal'] as $name) {
    $functions[] = $describe(new ReflectionFunction($name));
}

// These find methods in ways that Reflection does not show.
$forwarding = ['Closure', 'FFI', 'FFI\CData', 'IteratorIterator', 'PDO', 'PDOStatement', 'RecursiveIteratorIterator'];

$classes = [];
foreach ([...get_declared_classes(), ...get_declared_interfaces()] as $name) {
    $class = new ReflectionClass($name);
    $parent = $class->getParentClass();
    $methods = array_map($describe, $class->getMethods());
    $classes[] = [
        'name' => $name,
        'kind' => match (true) {
            $class->isInterface() => 'Interface',
            $class->isAbstract() => 'Abstract',
            $class->isFinal() => 'Final',
            default => 'Open',
        },
        'is_builtin' => true,
        'parent' => $parent === false ? null : $parent->getName(),
        'interfaces' => $class->getInterfaceNames(),
        'methods' => in_array($name, $forwarding, true) ? [...$methods, ['name' => '__call']] : $methods,
        'constants' => array_keys($class->getConstants()),
    ];
}

echo json_encode(
    ['functions' => $functions, 'classes' => $classes, 'constants' => array_keys(get_defined_constants())],
    JSON_THROW_ON_ERROR,
);
