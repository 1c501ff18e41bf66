<?xml version="1.0"?>
<ruleset name="php-aot">
    <file>.</file>
    <arg name="extensions" value="php,inc"/>
    <exclude-pattern type="relative">^target/</exclude-pattern>
    <!-- The way these files are written is what they test. -->
    <exclude-pattern>tests/language/source/</exclude-pattern>
    <!-- PHP_CodeSniffer 3.7 cannot parse these features of PHP 8.4. -->
    <exclude-pattern>tests/language/classes/(property_hooks|asymmetric_visibility).php</exclude-pattern>
    <exclude-pattern>benches/apps/*/input/</exclude-pattern>

    <rule ref="PSR12"/>

    <!-- A test or a kernel is one file that declares things and then uses them. -->
    <rule ref="PSR1.Files.SideEffects">
        <exclude-pattern>/(tests|benches)/</exclude-pattern>
    </rule>
    <rule ref="PSR1.Classes.ClassDeclaration">
        <!-- Only editors read this one. -->
        <exclude-pattern>/.php-aot/attributes.php</exclude-pattern>
        <exclude-pattern>/(tests|benches)/</exclude-pattern>
    </rule>

    <!-- PER style, which PHP_CodeSniffer 3.7 lacks, puts an empty body on its function's line. -->
    <rule ref="Squiz.Functions.MultiLineFunctionDeclaration">
        <exclude-pattern>/tests/interop/</exclude-pattern>
    </rule>
    <rule ref="Squiz.WhiteSpace.ScopeClosingBrace">
        <exclude-pattern>/tests/interop/</exclude-pattern>
    </rule>
</ruleset>
