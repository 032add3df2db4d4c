"""The forms that random queries are made of, by topic and by the kind of their value.

    <kind>          a hole, filled with a random expression of that kind
    <kind $x $h>    one that may use these variables of the form
    <kind1>         the same expression each time that it stands in the form; <H> is short for <cls1>
    $x              a variable, whose letter gives its kind (see `VARIABLES`)
    ⟦a ; b⟧         one of these texts
    @name(a, b)     one of the `PHRASES`, with a for #1 and b for #2

After a blank line come the definitions that a form uses.

The kinds are `truth`, `number` (finite), `whole` (0, 1, 2, ...), `extended` (a number or inf), `point`, `set` (of
points), `named` (a variable that is a set), `sets` (any collection of sets), `cls` (a class on the points X),
`part` (the same, but perhaps empty), `other` (a class on any points), `numbers` and `pairs` (sets of those).
Outside the topic "undefined", every form has a value on every class.
"""

VARIABLES = {"point": "xyz", "set": "abcdghpABS", "cls": "G", "whole": "ik"}

PHRASES = {
    "op": "⟦< ; <= ; <= ; == ; != ; > ; >= ; >=⟧",
    "q": "⟦any ; all⟧",
    "best": "⟦min ; max⟧",
    "small": "⟦0 ; 1 ; 1 ; 2 ; 2 ; 3⟧",
    "measure": "⟦size ; size ; vc ; vc ; points ; ldim ; td ; td_min ; min_degree ; max_degree⟧",
    "costly": "⟦rtd ; rtd ; nctd ; star ; dual_vc⟧",
    "property": "⟦ample ; maximum ; maximal ; intersection_closed ; union_closed ; antichain⟧",
    "trace": "{⟦$u & #2 ; $u & #2 ; $u & #2 ; $u & #2 ; #2 & $u ; #2 - $u ; $u - #2 ; $u | #2 ; $u ^ #2⟧"
    " for $u in #1⟦ ; ; ; ; ; if $u ; if $u != X ; if $u <= #2⟧}",
    "agree": "(⟦#1 & #3 == #2 & #3 ; #3 & #1 == #2 & #3 ; not (#1 ^ #2) & #3 ; len((#1 ^ #2) & #3) == 0"
    " ; all(($v in #1) == ($v in #2) for $v in #3) ; all(iff($v in #1, $v in #2) for $v in #3)"
    " ; #1 ^ #2 <= X - #3 ; #3 - #1 == #3 - #2 ; (#1 ^ #2) & #3 == {}"
    " ; #1 & #3 <= #2 & #3 ; #1 & #3 == #2 ; #1 - #3 == #2 - #3 ; not (#1 - #2) & #3"
    " ; any(($v in #1) == ($v in #2) for $v in #3)⟧)",
    "differ": "(⟦not @agree(#1, #2, #3) ; #1 & #3 != #2 & #3 ; len((#1 ^ #2) & #3) ⟦> 0 ; >= 1 ; == 1⟧"
    " ; any(($v in #1) != ($v in #2) for $v in #3)⟧)",
    "apart": "⟦ ; if #1 != #2 ; if #1 != #2 ; if not #1 == #2 ; if #1 ^ #2 ; if #1 - #2 ; if #1 < #2⟧",
    "shattered": "(⟦len(@trace(#1, #2)) ⟦== ; == ; == ; >= ; @op⟧ 2 ** len(#2) ; shatters(#1, #2)"
    " ; @trace(#1, #2) ⟦== ; >= ; @op⟧ subsets(#2)"
    " ; all(any($u & #2 == $v for $u in #1) for $v in subsets(#2))"
    " ; all($v in @trace(#1, #2) for $v in subsets(#2)⟦ ; ; if $v⟧)⟧)",
    "teaches": "(⟦all(@differ($u, #2, #3) for $u in #1 @apart($u, #2))"
    " ; all($u == #2 or @differ($u, #2, #3) for $u in #1)"
    " ; not any(@agree($u, #2, #3) for $u in #1 @apart($u, #2))"
    " ; all($u == #2 for $u in #1 if @agree($u, #2, #3))"
    " ; sum(@agree($u, #2, #3) for $u in #1) ⟦== 1 ; <= 1 ; < 2 ; @op @small⟧"
    " ; {$u for $u in #1 if @agree($u, #2, #3)} ⟦== ; <=⟧ {#2}⟧)",
    "holders": "⟦sum(#2 in $u for $u in #1) ; sum(#2 in $u for $u in #1) ; sum(#2 not in $u for $u in #1)"
    " ; sum(1 for $u in #1 if #2 in $u) ; len({$u for $u in #1 if #2 in $u})"
    " ; len({$u - {#2} for $u in #1})⟧",
    "with": "⟦{$u for $u in #1 if #2 in $u} ; {$u for $u in #1 if $u & {#2}}"
    " ; (#1 - {$u for $u in #1 if #2 not in $u})⟧",
    "without": "⟦{$u for $u in #1 if #2 not in $u} ; {$u for $u in #1 if not #2 in $u}"
    " ; (#1 - {$u for $u in #1 if #2 in $u})⟧",
    "disjoint": "(⟦not #1 & #2 ; #1 & #2 == {} ; len(#1 | #2) == len(#1) + len(#2) ; #1 <= X - #2"
    " ; len(#1 & #2) == 0⟧)",
    "related": "(⟦@disjoint(#1, #2) ; @disjoint(#1, #2) ; #1 != #2 ; #1 @op #2 ; len(#1 ^ #2) @op @small"
    " ; len(#1) @op len(#2) ; #1 ⟦& ; | ; ^ ; -⟧ #2 in H ; len(#1 | #2) @op len(#1) + len(#2)⟧)",
    "splits": "(⟦0 < sum(#1 in $u for $u in H) < size"
    " ; any(#1 in $u for $u in H) and any(#1 not in $u for $u in H)"
    " ; len({$u & {#1} for $u in H}) == 2 ; shatters({#1})⟧)",
    "payoff": "⟦#1 in #2 ; #1 in #2 ; #1 not in #2 ; <truth #1 #2>⟧",
    "chance": "⟦0 ; 1/3 ; 1/2 ; 1/2 ; 2/3 ; 1⟧",
}

#: What fills a hole when the depth has run out, beside the variables in scope.
LEAVES = {
    "truth": [
        "@property",
        "⟦@measure ; @measure ; @costly⟧ @op @small",
        *["<point> ⟦in ; in ; not in⟧ <named>"] * 4,
        "<point> ⟦== ; !=⟧ <point>",
        "@q(<point> in $h for $h in H)",
        *["<named> @op <set>", "len(<named>) @op @small"] * 2,
        "<named> ⟦in ; not in⟧ H",
        "shatters(<named>)",
    ],
    "number": ["<whole>", "<whole>", "<whole>", "<whole>", "⟦1/2 ; 0.5 ; -1 ; 3/2⟧"],
    "whole": ["@measure", "@measure", "@costly", "@small", "@small", *["len(<named>)"] * 4],
    "extended": ["<number>"],
    "set": ["X", "{}", "{$x for $x in X if @q($x in $h for $h in H)}", "{<point>}", "{<point>, <point>}"],
    "sets": ["H", "H", "H", "subsets(X, @small)", "{<set>, <set>}"],
    "cls": ["H"],
    "part": ["{$h for $h in H if <truth $h>}"],
    "other": ["dual(H)"],
    "numbers": ["{len($h) for $h in H}"],
    "pairs": ["{($x, $h) for $h in H for $x in $h}"],
}

#: A whole query is one of these. The rewrites look at the conjuncts beside the one that they change.
QUERIES = [
    *["<truth>"] * 4,
    "not <truth>",
    *["<number> @op ⟦@small ; @small ; @measure⟧"] * 3,
    "<truth> and <truth>",
    "⟦size @op ⟦2 ; 3 ; 4 ; 5⟧ ; vc @op ⟦1 ; 2⟧ ; uniform(@small) ; @property⟧ and <truth>",
    "<truth> and ⟦vc <= 1 ; size >= 3 ; td_min >= 1 ; rtd >= 2 ; antichain ; not ample ; ldim <= 1⟧",
    "⟦vc <= 1 ; size <= 4 ; size >= 4 ; td <= 2 ; td_min <= 1 ; @property⟧ and <number> @op @small",
]

TOPICS = {}

TOPICS["operators"] = {
    "truth": [
        "<truth> ⟦and ; or⟧ <truth>",
        "not ⟦<truth> ; <set> ; <sets> ; (<set> and <truth>)⟧",
        "⟦implies ; iff⟧(<truth>, <truth>)",
        "<truth> ⟦== ; != ; <=⟧ <truth>",
        "<truth> if <truth> else ⟦<truth> ; True ; False⟧",
        "<number> @op <number>",
        "<number> @op <number> @op <number>",
        "⟦<set> @op <set> ; <sets> @op <sets>⟧",
        "<set> ⟦in ; not in⟧ <sets>",
        "@q(<truth $h> for $h in <sets> ⟦ ; if <truth $h>⟧)",
        "@q(<truth $x> for $x in <set> ⟦ ; if <truth $x>⟧)",
        "@q(@q(<truth $x $h> for $x in ⟦X ; $h⟧) for $h in <H>)",
        "@q(<truth $i> for $i in range(⟦ ; <whole>,⟧ <whole>))",
        "@property(⟦<cls> ; <other>⟧)",
        "⟦shatters(<cls>, <set>) ; uniform(<cls>, <whole>)⟧",
        "⟦contains ; within⟧(⟦<cls> ; {<set>, <set>} ; subsets(<set>)⟧)",
    ],
    "number": [
        "<whole>",
        "<number> ⟦+ ; - ; *⟧ <number>",
        "⟦<number> / 2 ; -2 * <number> ; -<number> ; <number> % 2 ; <number> ** 2 ; 2 ** -min(<whole>, 3)⟧",
        "<number> ⟦/ ; // ; %⟧ (<number1> - vc) if <number1> != vc else 0",
        "⟦abs ; floor ; ceil⟧(<number> - <number> / 2)",
        "@best(<number>, <number> ⟦ ; , <number>⟧)",
        "<number> if <truth> else <number>",
        "sum(<number $h> for $h in <sets>)",
        "@best(<number $h> for $h in <H> if <truth1 $h>) if any(<truth1 $h> for $h in <H>) else 0",
        "@best(@best(<number $x $h> for $x in X) for $h in <H>)",
    ],
    "whole": [
        "⟦@measure ; @costly⟧(<cls>)",
        "@measure(<other>)",
        "@measure(<part1>) if <part1> else 0",
        "len(⟦<set> ; <sets> ; <other>⟧)",
        "⟦comb(<whole>, @small) ; <truth> + <truth>⟧",
        "sum(<truth $x $h> for $h in <H> for $x in X)",
    ],
    "set": [
        "<set> ⟦& ; | ; ^ ; -⟧ <set>",
        "{$x for $x in <set> if <truth $x>}",
        "{$x for $h in <sets> for $x in <set $h>}",
        "<set> if <truth> else <set>",
    ],
    "sets": [
        "⟦<cls> ; <part>⟧",
        "<sets> ⟦& ; | ; ^ ; -⟧ <sets>",
        "{<set $h> for $h in <sets> ⟦ ; if <truth $h>⟧}",
        "subsets(<set> ⟦ ; , <whole>⟧)",
    ],
    "cls": [
        "⟦complement ; intersections ; unions⟧(<cls>)",
        "flip(<cls>, <set>)",
        "{<set $h> for $h in <cls>}",
        "⟦<cls> | <sets> ; <part> | {<set>}⟧",
    ],
    "part": ["{$h for $h in <cls> if <truth $h>}", "<cls> ⟦& ; - ; ^⟧ <sets>"],
    "other": ["dual(⟦<cls> ; <other>⟧)", "trace(<cls>, <set1> if <set1> else X)"],
}

TOPICS["traces"] = {
    "truth": [
        "@q(@shattered(<H>, $A) for $A in subsets(X, ⟦1 ; 2 ; 2 ; vc ; <whole>⟧))",
        "@q(len(@trace(<H>, $A)) @op ⟦@small ; 4 ; size ; len($A) + 1⟧ for $A in subsets(X ⟦ ; , 1 ; , 2⟧))",
        "@q(@q($p ⟦in ; not in⟧ @trace(<H>, $A) for $p in subsets(⟦$A ; $A ; X⟧)) for $A in subsets(X, 2))",
        "@q(@q(@teaches(<H>, $h, $A) for $A in subsets(X, @small)) for $h in ⟦<H> ; <H> ; subsets(X)⟧)",
        "@q(@q(@agree($g, $h, $A) for $g in <H> for $h in <H> @apart($g, $h)) for $A in subsets(X, @small))",
        "@shattered(<H>, <set1>)",
    ],
    "whole": [
        "max(len($A) for $A in subsets(X) if not $A or @shattered(<H>, $A))",
        "max(len($A) for $A in subsets(X) if len({$h & $A for $h in <H>}) ⟦== ; >=⟧ 2 ** len($A))",
        "max(len($A) for $A in subsets(X) if not $A or ⟦<truth $A> ; len(@trace(<H>, $A)) @op len($A) + 1⟧)",
        "min(len($A) for $A in subsets(X) if $A == X or ⟦<truth $A> ; len(@trace(<H>, $A)) == size⟧)",
        "@best(min(len($A) for $A in subsets(X) if $A == X or @teaches(<H>, $h, $A)) for $h in <H>)",
        "@best(min(len($A) for $A in subsets(X) if all($g & $A != $h & $A for $g in <H> if $g != $h))"
        " for $h in <H>)",
        "sum(@shattered(<H>, $A) for $A in subsets(X))",
        "@best(len(@trace(<H>, $A)) for $A in subsets(X, min(points, @small)))",
    ],
}

TOPICS["counts"] = {
    "truth": [
        "@q(@holders(<H>, $x) @op ⟦0 ; 1 ; size ; size - 1 ; size / 2 ; len(<H>)⟧ for $x in X)",
        "@q(⟦0 ; 1⟧ ⟦< ; <=⟧ @holders(<H>, $x) ⟦< ; <=⟧ ⟦size ; len(<H>)⟧ for $x in X)",
        "@q(@measure(@with(<H>, $x)) @op @measure(@without(<H>, $x)) for $x in X"
        " if 0 < sum($x in $h for $h in <H>) < len(<H>))",
        "@q(@q(len($h) ⟦== ; @op⟧ $k for $h in <H>) for $k in range(points + ⟦0 ; 1⟧))",
        "all(len($h) ⟦== ; == ; @op⟧ @small for $h in <H> ⟦ ; ; if $h⟧)",
        "⟦size ; len(H) ; sum(1 for $h in H) ; 2 * size - 1 ; -size + 5 ; size / 2⟧ @op ⟦2 ; 3 ; 5/2 ; points⟧",
    ],
    "whole": [
        "@best(⟦@holders(<H>, $x) ; @best(len(@with(<H>, $x)), len(@without(<H>, $x)))⟧ for $x in X)",
        "@best(sum(⟦$h ^ {$x} ; $h | {$x} ; $h - {$x}⟧ in <H> for $x in X) for $h in <H>)",
    ],
}

TOPICS["joins"] = {
    "truth": [
        "@q(⟦@related($a, $b) ; <truth $a $b>⟧ for $a in <H> for $b in ⟦<H> ; <H> ; <sets>⟧ @apart($a, $b))",
        "@q(@q(@related($a, $b) for $a in <H> @apart($a, $b)) for $b in <H>)",
        "any(@disjoint($a, $b) and @disjoint($a, $c) and ⟦@disjoint($b, $c) ; @related($b, $c)⟧"
        " ⟦ ; and len({$a, $b, $c}) ⟦== 3 ; == 3 ; == 2 ; >= 2⟧ ; and $a != $b != $c⟧"
        " for $a in <H> for $b in <H> for $c in <H>)",
        "@q(⟦$a & $b & $c ; $a ^ $b ^ $c in <H> ; $a & $b | $c in <H> ; $a <= $b | $c ; <truth $a $b $c>⟧"
        " for $a in <H> for $b in <H> @apart($a, $b) for $c in <H> @apart($b, $c))",
        "not any(⟦len({$a, $b, $c, $d}) ⟦== 4 ; >= 3⟧ ; $a != $d ; $a < $d ; True⟧"
        " for $a in <H> for $b in <H> if @disjoint($a, $b)"
        " for $c in <H> if @disjoint($a, $c) and @disjoint($b, $c)"
        " for $d in <H> if @disjoint($a, $d) and @disjoint($b, $d) and ⟦@disjoint($c, $d) ; @related($c, $d)⟧)",
    ],
    "whole": [
        "sum(@related($a, $b) for $a in <H> for $b in <H> @apart($a, $b))",
        "@best(@best(len($a ⟦^ ; & ; | ; -⟧ $b) for $a in <H>) for $b in <H>)",
    ],
    "sets": ["{$a ⟦^ ; & ; | ; -⟧ $b for $a in <H> for $b in <H> @apart($a, $b)}"],
}

TOPICS["lambdas"] = {
    "truth": ["$f(⟦<cls> ; <other> ; <other>⟧)\n\n$f = <truth>"],
    "number": [
        "⟦$f ; $f(<cls>) ; $f(<other>) ; $f(<other>)⟧\n\n$f = <number>",
        "@best($f(⟦ ; <cls>,⟧ $y) for $y in X)\n\n$f = lambda $x: <number $x>",
    ],
}

TOPICS["tuples"] = {
    "truth": [
        "@q(<truth $x $A> for $x, $A in <pairs>)",
        "⟦<pairs> @op <pairs> ; (<point>, <set>) in <pairs>⟧",
        "@q(@q(⟦($x in $h) == $i ; <truth $h $i>⟧ for $h in <H>) for $x in X for $i in ⟦(0, 1) ; [0, 1] ; (1,)⟧)",
        "@q(<truth $A> for $A in ⟦(<set>, <set>) ; [<set>, <set>, <set>]⟧)",
        "@q(($a & <set1>, len($a)) ⟦== ; !=⟧ ($b & <set1>, len($b)) for $a in <H> for $b in <H> @apart($a, $b))",
        "@q(@q(<truth $A $p> for $A, $p in $s) for $s in subsets({(<set $h>, $h) for $h in <H>}, 2))",
    ],
    "whole": [
        "len(<pairs>)",
        "@best(len({($x in $h, $y ⟦in ; not in⟧ $h) for $h in <H>}) for $x in X for $y in X)",
        "sum(@measure($G) for $G in (<cls>, <cls>))",
    ],
    "pairs": [
        "{($x, <set $x $h>) for $h in <H> for $x in X if <truth $x $h>}",
        "<pairs> ⟦& ; | ; ^ ; -⟧ <pairs>",
    ],
}

TOPICS["nested sets"] = {
    "truth": [
        "<whole> in <numbers>",
        "<numbers> @op ⟦<numbers> ; {0, 1} ; {1}⟧",
        "@q(<truth $k> for $k in <numbers>)",
        "@q(⟦<truth $G> ; @q(@related($a, $b) for $a in $G for $b in $G if $a != $b)⟧"
        " for $G in subsets(<H>, ⟦2 ; 2 ; 3⟧))",
        "⟦<set> ; <sets>⟧ ⟦== ; !=⟧ set()",
    ],
    "whole": [
        "⟦len(<numbers>) ; @best(<numbers> | {size}) ; @best(<numbers>, default=@small)⟧",
        "@best((<whole $h> for $h in <sets> if <truth $h>), default=⟦0 ; 0 ; <whole>⟧)",
        "max((len($A) for $A in subsets(X) if ⟦@shattered(<H>, $A) ; <truth $A>⟧), default=0)",
        "len({{$h for $h in <H> if $x in $h} for $x in X})",
    ],
    "numbers": [
        "{<whole $h> for $h in <sets>}",
        "{@holders(<H>, $x) for $x in X}",
        "<numbers> ⟦& ; | ; ^ ; -⟧ ⟦<numbers> ; {vc, <whole>}⟧",
    ],
}

TOPICS["inf"] = {
    "truth": ["<extended> @op ⟦<extended> ; <number> ; inf⟧"],
    "number": ["min(<extended>, <number>)"],
    "extended": [
        "⟦inf if <truth> else <number> ; <extended> + <number> ; @best(<extended>, <extended>)⟧",
        "min((len($a ^ $b) for $a in <H> for $b in <H> @apart($a, $b)), default=inf)",
        "@best(<number $h> if <truth $h> else inf for $h in <H>)",
    ],
}

TOPICS["given"] = {
    "truth": [
        "@q(@q(⟦given(<H>, $A, $p) ; size(given(<H>, $A, $p)) @op 1⟧ for $p in subsets(⟦$A ; $A ; X⟧))"
        " for $A in subsets(X, @small))",
        "@q(any(len(given(<H>, $A, ⟦$h & $A ; $h & $A ; $h⟧)) == 1 for $A in subsets(X, @small)) for $h in <H>)",
    ],
    "whole": ["⟦size ; points ; len⟧(given(<cls>, <set>, <set>))"],
    "part": ["given(⟦<cls> ; <part>⟧, <set1>, ⟦<set1> ; {} ; set() ; <set> & <set1> ; <set>⟧)"],
}

TOPICS["product"] = {
    "whole": [
        "⟦size ; points ; vc ; td_min ; max_degree⟧(product(<cls>, ⟦<cls> ; cube(1) ; singletons(2)⟧))"
    ],
    "other": ["product(⟦<cls>, cube(1) ; cube(1), <cls>⟧)"],
}

TOPICS["def"] = {
    "truth": [
        """$f(⟦<cls> ; <other> ; <part>⟧)

def $f(H):
    "A docstring."
    if not H:
        return ⟦True ; False⟧
    $A = <set>
    $k = <whole $A>
    return <truth $A $k>""",
    ],
    "number": [
        """$f(⟦ ; <cls>, ; <other>,⟧ <whole>)

def $f(H, $k):
    if <truth $k>:
        return <number $k>
    elif <truth $k>:
        $i = <whole $k>
    else:
        $i = $k + 1
    $i = $i + <truth $i>
    return <number $i $k>""",
        """⟦$f ; $f(<part>) ; $f(<other>)⟧

def $f(C):
    return ⟦size ; len(C)⟧ ⟦+ ; - ; *⟧ ⟦points ; len(X) ; sum(any($x in $h for $h in C) for $x in X)⟧""",
    ],
}

TOPICS["recursion"] = {
    "truth": [
        """$f(⟦ ; <cls>, ; <part>, ; <other>,⟧ ⟦@small ; min(<whole>, 3)⟧)

def $f(H, $k):
    if $k ⟦== ; <=⟧ 0:
        return ⟦size > 0 ; size > 0 ; len(H) >= 1 ; size <= 1 ; size == 1⟧
    return @q($f(given(H, {$x}, {$x}), $k - 1) ⟦and ; and ; or ; and not⟧"""
        """ $f(given(H, {$x}, ⟦{} ; set() ; {} ; {$x}⟧), ⟦$k - 1 ; $k - 1 ; $k // 2⟧) for $x in X)""",
        """⟦$f ; $f(<cls>)⟧

def $f(H):
    if size <= 1:
        return True
    return @q($f(H - {$h}) for $h in H if ⟦<truth $h> ; sum($h ^ {$x} in H for $x in X) @op 1⟧)""",
    ],
    "number": [
        """⟦$f ; $f ; $f(<cls>) ; $f(<other>)⟧

def $f(H):
    $S = {$x for $x in X if @splits($x)}
    if not $S:
        return ⟦0 ; 0 ; 0 ; 1 ; <whole>⟧
    return 1 + @best(⟦min ; max ; max⟧($f(given(H, {$x}, {})) ⟦ ; ; ; + 1 ; * 2 ; * 0⟧,"""
        """ $f(given(H, {$x}, {$x}))) for $x in $S)""",
        """⟦$f ; $f(<cls>) ; $f(<part>)⟧

def $f(H):
    if size <= 1:
        return ⟦0 ; size - 1⟧
    return @best(⟦1 ; 1 ; 1 ; <whole $x>⟧ + ⟦min ; min ; max⟧($f(@with(H, $x)) ⟦ ; ; + 1⟧, $f(@without(H, $x)))"""
        """ for $x in X if @splits($x))""",
        """⟦$f ; $f(<cls>)⟧

def $f(H):
    return max((1 + @best($f(given(H, {$x}, $p)) ⟦ ; ; + len($p)⟧ for $p in ⟦subsets({$x}) ; ({}, {$x})⟧)"""
        """ for $x in X if @splits($x)), default=0)""",
        """⟦$f ; $e ; $f(<cls>)⟧

def $f(H):
    return max((1 + $e(@with(H, $x)) for $x in X if @splits($x)), default=⟦0 ; <whole>⟧)

def $e(H):
    if size == 1:
        return 0
    return @best($f(@without(H, $x)) ⟦ ; + 1⟧ for $x in X if @splits($x))""",
        """$f(⟦ ; <cls>,⟧ min(<whole>, 3))

def $f(H, $k):
    if $k < 1:
        return <number>
    return ⟦$f($k - 1) ; $f(H, $k - 1) ; $f(<cls>, $k - 1)⟧ ⟦+ ; -⟧ <number $k>""",
    ],
}

TOPICS["subclasses"] = {
    "truth": [
        "@q(⟦<truth $G> ; @property($G) ; @measure($G) @op @small⟧ for $G in subclasses(<H>)"
        " ⟦ ; ; if $G != <H> ; if size($G) @op 2 ; if @property($G)⟧)",
        "@best(@measure($G) for $G in subclasses(H)) @op ⟦1 ; 2 ; @measure⟧"
        " and ⟦vc <= 1 ; size <= 4 ; antichain ; size >= 4 ; ample ; td_min <= 1 ; X in H ; <truth>⟧",
        "@q(@q(@measure($G) @op @measure($t) for $t in subclasses($G)) for $G in subclasses(H) if size($G) <= 3)",
    ],
    "number": [
        "⟦max ; max ; min⟧(⟦td_min($G) ; @measure($G) ; size($G) - @measure ; <number $G>⟧"
        " for $G in subclasses(<H>))",
        "max($f($G) for $G in subclasses(<H>))\n\n$f = <number>",
        "@best(@measure($G) for $G in subclasses(dual(<H>)))",
    ],
}

TOPICS["classes"] = {
    "truth": [
        "⟦not any ; any⟧(H ⟦<= ; <= ; < ; >=⟧ $G and @property($G) and @measure($G) @op @measure"
        " for $G in classes(X))",
        "@q(@measure(H | $G) @op ⟦vc + vc($G) ; @measure ; size($G)⟧ for $G in classes(X) ⟦ ; if len($G) <= 2⟧)",
        "@q(<truth $G> for $G in classes(X))",
    ],
    "whole": ["@best(⟦@measure($G) ; len($G - H)⟧ for $G in classes(X) if H <= $G ⟦ ; and ample($G)⟧)"],
}

TOPICS["maps"] = {
    "truth": [
        "size <= 3 and any(all(⟦$g == $h or ; $g <= $h or⟧ ($g ^ $h) & ⟦($m[$g] | $m[$h]) ; $m[$g] ; $m[$g] & $m[$h]⟧"
        " for $g in H for $h in H) for $m in maps(H, subsets(X, ⟦1 ; 1 ; 2⟧)))",
        "@q(@q($m[$g] != $m[$h] for $g in <H> for $h in <H> if $g != $h and @related($g, $h))"
        " for $m in maps(<H>, ⟦(0, 1) ; range(2)⟧))",
        "@q(@q(⟦$x in $m[$x] ; $m[$x] & $A == {$x} ; len($m[$x]) @op 1⟧ for $x in $A)"
        " for $A in subsets(X, 2) for $m in maps($A, <sets>))",
        "@q(@q({$m[$x] for $x in $h} ⟦in ; not in⟧ <H> for $h in <H>) for $m in maps(X, X)"
        " if ⟦len({$m[$x] for $x in X}) == points ; all($m[$x] != $x for $x in X)⟧)",
        "size <= 3 and @q(@q($m[$x, $h] == ⟦($x in $h) ; len($h) ; <truth $x $h>⟧ for $h in H for $x in $h)"
        " for $m in maps({($x, $h) for $h in H for $x in $h}, (0, 1)))",
        "@q(@q(<truth $x $k> for $x in X for $k in [$m[$x]]) for $m in maps(X, range(min(<whole>, 2))))",
    ],
    "whole": [
        "@best(@best(sum($m[$x] for $x in $h) for $h in <H>) for $m in maps(X, (0, 1))"
        " if sum($m[$x] for $x in X) ⟦== ; >=⟧ 1)",
        "@best(len({$m[$x] for $x in X}) for $m in maps(X, <H>))",
    ],
}

TOPICS["orders"] = {
    "truth": [
        "@q(@q(implies($r[$x] ⟦< ; <=⟧ $r[$y] and $y in $h, ⟦$x in $h ; <truth $x $h>⟧)"
        " for $h in <H> for $x in X for $y in X) for $r in orders(X))",
        "size <= 4 and @q(all(⟦sum(len($g ^ $h) == 1 for $g in H if $r[$g] < $r[$h]) @op 1"
        " ; $r[$h] == 0 or any(@related($g, $h) for $g in H if $r[$g] + 1 == $r[$h])⟧ for $h in H)"
        " for $r in orders(H))",
        "@q(@q(<truth $x $k> for $x in <set1> for $k in [$r[$x]]) for $r in orders(<set1>))",
    ],
    "whole": ["@best(@best(sum($r[$x] for $x in $h) for $h in <H>) for $r in orders(X))"],
}

#: Each is a game with payoffs 0 and 1, in which one player picks a point. `plain_python.distributions` needs that.
TOPICS["distributions"] = {
    "truth": [
        "any(all(sum($w[$h] for $h in <H> if @payoff($x, $h)) ⟦< ; <= ; > ; >=⟧ @chance for $x in X)"
        " for $w in distributions(<H>))",
        "all(any(sum($w[$x] for $x in X if @payoff($x, $h)) ⟦< ; <= ; > ; >=⟧ @chance for $h in <sets>)"
        " for $w in distributions(X))",
        "any(all(2 * sum($w[$x] for $x in $g ^ $h) ⟦>= ; > ; <=⟧ 1 for $g in <H> for $h in <H> if $g != $h)"
        " for $w in distributions(X))",
    ],
    "number": [
        "⟦max(min ; min(max⟧(sum($w[$h] for $h in <H> if @payoff($x, $h)) for $x in X)"
        " for $w in distributions(<H>))",
        "⟦max(min ; min(max⟧(⟦ ; 1 -⟧ sum($w[$x] for $x in $h) for $h in <H>) for $w in distributions(X))",
    ],
}

TOPICS["undefined"] = {
    "number": [
        "<number> ⟦/ ; // ; %⟧ (<whole> - ⟦vc ; size⟧)",
        "@best(<number $h> for $h in <H> if <truth $h>)",
        "⟦vc ; td ; ldim⟧(<part>)",
        "vc(trace(<H>, {$x for $x in X if <truth $x>}))",
    ],
}

TOPICS["undefined choices"] = {
    "truth": [
        "@q($m[<set>] == 1 for $m in maps(<part>, (0, 1)))",
        "(inf if <truth> else 1) - <extended> @op 0",
        "@q(⟦vc ; ldim⟧(given(H, {$x}, {$x})) @op 1 for $x in <set>)",
    ],
}

#: The topics whose loops run over more things than the class holds. Few of those may be nested.
SECOND_ORDER = {"subclasses", "classes", "maps", "orders", "distributions"}
UNDEFINED = {"undefined", "undefined choices"}
