"""Templates of PHP code, in which `<name>` is a hole and `$N` a loop counter that nothing else assigns.

Variables mostly keep the type that their name suggests, which gives type inference something to prove:
$i and $j integers, $f a float, $s a string, $a and $b arrays, $o an object, $x and $y anything.
"""


def lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.strip().splitlines())


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


WORDS = {
    "strict": ("", "", "declare(strict_types=1);"),
    "integer": words("0 1 2 3 7 -1 -3 63 64 255 2147483648 4611686018427387904 PHP_INT_MAX PHP_INT_MIN"),
    "small": words("0 1 2 3 -1"),
    "real": words("0.0 -0.0 0.5 1.0 -2.5 0.1 1e15 9.2233720368547758e18 1e308 INF NAN"),
    "text": (*words("'' 'a' 'abc' 'z' 'Az' '0' '1' '12' '-0' '1.5' '1e3' '007' '5x' '9223372036854775808'"), "' 1'"),
    "key": words("0 1 2 -1 'k' 'k' '1' '01' $i $s $x null true 1.5"),
    "int_variable": words("$i $j"),
    "array_variable": words("$a $b"),
    "variable": words("$i $j $f $s $a $b $x $y $x $y"),
    "property": words("any any count text list next missing"),
    "target": (
        *words("$x $y <variable> $x[<key>] <array_variable>[<key>] <array_variable>[<key>][<key>]"),
        *words("$o-><property> $o->list[<key>] Box::$shared Box::$total"),
    ),
    "arithmetic": words("+ - * + - * / % **"),
    "bitwise": words("& | ^ << >>"),
    "operator": words("+ - * . . / % & | ^ ??"),
    "comparison": words("== != === !== < <= > >="),
    "step": words("++ --"),
    "test": words("is_int is_float is_string is_array is_object is_null is_numeric is_bool is_scalar"),
    "hint": ("", "", "", "int ", "float ", "string ", "int|float ", "?int ", "mixed ", "int|string|array "),
    "returns": ("", "", ": int", ": float", ": string", ": mixed", ": int|float", ": ?int"),
}

# For each type, its leaves and its compound forms.
EXPRESSIONS = {
    "int": (
        words("$i $j $i $j (<integer>) (<small>)"),
        lines("""
            <int> <arithmetic> <int>
            <int> <arithmetic> (<small>)
            <int> <bitwise> <int>
            <int> % 7
            <int> & 255
            -<int>
            ~<int>
            <int_variable><step>
            <step><int_variable>
            <int_variable> = <int>
            <int_variable> <arithmetic>= <int>
            (int) <any>
            <any> <=> <any>
            <bool> ? <int> : <int>
            intdiv(<int>, <int>)
            abs(<int>)
            min(<int>, <int>)
            strlen(<string>)
            ord(<string>)
            count(<array>)
            $o->add(<int>)
            $o->count
        """),
    ),
    "float": (
        words("$f $f (<real>)"),
        lines("""
            <float> <arithmetic> <float>
            <float> <arithmetic> <int>
            <int> / <int>
            -<float>
            $f<step>
            (float) <any>
            sqrt(<float>)
            floor(<float>)
            max(<float>, <int>)
        """),
    ),
    "string": (
        words("$s $s <text>"),
        lines("""
            <string> . <string>
            <string> . <int> . <float>
            "$s:{$i}$f"
            "$x-{$o->text}"
            $s[<int>]
            $s[<small>]
            $s .= <string>
            $s<step>
            <string> ^ <string>
            (string) <any>
            substr(<string>, <small>)
            chr(<int>)
            gettype(<any>)
            implode(',', <array>)
        """),
    ),
    "bool": (
        words("true false $x ($i<$j) ($i&1)"),
        lines("""
            <int> <comparison> <int>
            <int> <comparison> <float>
            <string> <comparison> <string>
            <any> <comparison> <any>
            <variable> === null
            <bool> && <bool>
            <bool> || <bool>
            <bool> xor <bool>
            !<any>
            <test>(<variable>)
            isset(<target>)
            empty(<target>)
            isset($s[<key>])
            $x instanceof Box
            in_array(<any>, <array>)
            array_key_exists(<key>, <array>)
        """),
    ),
    "array": (
        words("$a $b $a $b [] [1,2,3] ['k'=>'v',5=>[0]]"),
        lines("""
            [<any>, <any>]
            [<key> => <any>, <int>]
            [...<array>, <any>]
            [&<variable>, <int>]
            <array> + <array>
            (array) <any>
            array_reverse(<array>)
            array_map(fn ($x) => <any>, <array>)
            iterator_to_array(counter(<small>))
        """),
    ),
    "object": (
        ("$o", "$o", "(new Box)"),
        lines("""
            new Box(<any>)
            new Noisy(<small>)
            new Noisy(<small>)
            clone $o
            (object) <array>
        """),
    ),
    "mixed": (
        words("$x $y $x $y null <target>"),
        lines("""
            <target> ?? <any>
            <target> = <any>
            <target> <operator>= <any>
            <target><step>
            <any> ?: <any>
            <any> <arithmetic> <any>
            <test>($x) ? $x <operator> <int> : $x
            @<target>
            $x?->any
            match (<any>) { 0, 1 => <any>, 'a', null => <any>, default => <any> }
            match (<int>) { 0 => <any>, 1, 2, 3 => <any> }
            trace(<any>)
            <function>(<int>, <int>)
            <function>(<any>)
            <function>(j: <int>, i: <int>)
            array_pop(<array_variable>)
            (fn () => <any>)()
            <bool> ? <any> : throw new \\LogicException('thrown')
        """),
    ),
}

STATEMENTS = {
    "arithmetic": lines("""
        <int_variable> = <int>;
        <int_variable> <arithmetic>= <int>;
        <int_variable> <bitwise>= <int>;
        <int_variable><step>;
        $f = <float>;
        $f <arithmetic>= <float>;
        $x = <int>;
        show(<int>, <float>, <bool>);
    """),
    "strings": lines("""
        $s = <string>;
        $s .= <any>;
        $s[<small>] = <string>;
        $x = $s;
        echo <string>, <int>, "\\n";
        show(<string>, <bool>);
    """),
    "arrays": lines("""
        <array_variable> = <array>;
        <array_variable>[] = <any>;
        <array_variable>[<key>] = <any>;
        <array_variable>[<key>][] = <any>;
        <array_variable>[<key>] <operator>= <any>;
        <array_variable>[<key>]<step>;
        unset(<array_variable>[<key>]);
        [<target>, <target>] = <array>;
        [<key> => $x, <key> => [$y]] = <array>;
        [$i, $j] = [$j, $i];
        show(<array>);
    """),
    "references": lines("""
        <variable> = &<target>;
        <target> = &<variable>;
        <array_variable>[] = &<variable>;
        [$x, &$y] = <array_variable>;
        unset(<variable>);
        bump(<target>);
        $y = &$o->slot();
        <target> = <any>;
        $y = function () use (&$i, $s) { return $s . $i++; }; show($y());
        extract(['<property>' => 1, 'j' => <any>]); show(compact('i', 'x'));
    """),
    "objects": lines("""
        $o = new Box(<any>);
        $x = <object>;
        $o-><property> = <any>;
        $o-><property> <operator>= <any>;
        $o->list[] = <object>;
        unset($o-><property>);
        $y = new Magic; $y->p = <any>; $y->p <operator>= <int>; $y[<key>] ??= <any>;
        <object>;
        <target> = null;
        show(<object>, <mixed>);
    """),
    "mixed": lines("""
        <target> = <any>;
        <target> <operator>= <any>;
        $x = <mixed>;
        <mixed>;
        show(<any>, <mixed>);
        $y = counter(<small>); show($y->current(), $y->send(<any>));
    """),
}

CONTROL: tuple[str, ...] = (
    "if (<bool>) {\n<block>}",
    "if (<bool>) {\n<block>} elseif (<any>) {\n<block>} else {\n<block>}",
    "if (<test>($x)) {\n<block>} else {\n<block>}",
    "for ($N = 0; $N < 3; $N++) {\n<loop>}",
    "for ($N = 3; $N > 0; $N--) {\n$i = $N;\n<loop>}",
    "$N = 0;\nwhile ($N++ < 3 && <bool>) {\n<loop>}",
    "$N = 0;\ndo {\n<loop>} while (++$N < 2);",
    "foreach (<array> as $x) {\n<loop>}",
    "foreach (<array> as $y => <target>) {\n<loop>}",
    "$N = 0;\nforeach (<array_variable> as &$x) {\nif (++$N > 4) break;\n<loop>}",
    "foreach (counter(<small>) as $j => $x) {\n<loop>}",
    "switch (<any>) {\ncase 1:\n<block>case 'a':\n<block>break;\ndefault:\n<block>}",
    "switch (<int>) {\ncase 0: case 1:\n<block>break;\ncase 2: case 3: case 7:\n<block>}",
    "try {\n<block>} catch (\\Error $e) {\ncaught($e);\n<block>}",
    "try {\n<block>} finally {\n<finally>}",
    "try {\n<block>} catch (\\LogicException) {\n<block>} finally {\n<finally>}",
)
JUMPS = ("if (<bool>) return <int>;", "if (<bool>) throw new \\LogicException(<string>);")
LOOP_JUMPS = ("if (<bool>) break;", "if (<bool>) continue;", "if (<bool>) break 2;", "if (<bool>) continue 2;")
YIELDS = ("yield <any>;", "$x = yield <key> => <any>;", "yield from <array>;", "$y = yield from counter(<small>);")

PARAMETERS = "<hint>$i, <hint>$j = null"

# The text before a body, the statements that only it may have, and the text after it.
FUNCTION_SHAPES: tuple[tuple[str, tuple[str, ...], str], ...] = (
    ("function NAME(int $i, int $j = 2)<returns> {\n", (), "return <int>;\n}\n"),
    ("function NAME(int $i, int $j = 2) {\n", (), "return <any>;\n}\n"),
    (f"function NAME({PARAMETERS})<returns> {{\n", (), "return <int>;\n}\n"),
    (
        "function NAME($i, $j = 1) { return drain(NAME_steps($i, $j)); }\nfunction NAME_steps($i, $j) {\n",
        YIELDS,
        "yield <any>;\n}\n",
    ),
    (
        "function NAME($i, $j = 1) { return (new NAME)->run($i, $j); }\n"
        f"final class NAME extends Box {{ private int $own = 1; function run({PARAMETERS}) {{\n",
        ("$this->own <arithmetic>= <int>;", "$o = $this;", "$i = $this->add($this->own);", "$this->list[] = <any>;"),
        "return <any>;\n} }\n",
    ),
    ("function NAME($i, $j = 1) { return (function () use ($i, &$j) {\n", (), "return <any>;\n})(); }\n"),
)

START = ("$f = <real>;", "$s = <text>;", "$a = [<integer>, <text>];", "$b = [];", "$o = new Box;", "$x = $y = <small>;")
END = "show($i, $j, $f, $s, $a, $b, $x, $y);\n"
FILE_START = (
    "<?php <strict>\nnamespace Generated;\n\nrequire_once __DIR__ . '/support.inc';\n"
    "use function is_int, is_float, is_string, is_array, count, strlen;\n\n"
)
CALL = "attempt(fn () => NAME(<integer>, <small>));\n"
