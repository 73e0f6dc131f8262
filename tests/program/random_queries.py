"""Makes seeded random queries that mean the same to skep and to SQLite.

Both spellings of a query come from one seed, so no choice may depend on the dialect. Results hold only integers and
text, and no query leaves a choice between rows that can be told apart.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

INT, TEXT = "int", "text"
COLUMNS = {"a": INT, "b": INT, "s": TEXT, "c": INT}
TABLE_SIZES = {"t0": 0, "t1": 1, "t2": 5, "t3": 9, "t4": 12, "t5": 14}
WORDS = ["", "a", "ab", "b", "ba", "c"]

Cell = int | str | None


def table_rows(seed: int, table: str) -> list[tuple[Cell, ...]]:
    """The last column is never NULL, so that NOT IN is not always unknown."""
    chance = random.Random(f"{seed} {table}")

    def maybe(value: Cell) -> Cell:
        return None if chance.random() < 0.2 else value

    return [
        (maybe(chance.randint(0, 3)), maybe(chance.randint(-2, 5)), maybe(chance.choice(WORDS)), chance.randint(0, 4))
        for _ in range(TABLE_SIZES[table])
    ]


@dataclass(frozen=True)
class Value:
    sql: str
    kind: str


@dataclass(frozen=True)
class Scope:
    """What an expression may use. `depth` is how many more levels of subquery it may have."""

    own: tuple[Value, ...] = ()
    outer: tuple[Value, ...] = ()
    depth: int = 0

    def inside(self) -> "Scope":
        return Scope((), self.own + self.outer, self.depth - 1)

    def flat(self) -> "Scope":
        return replace(self, depth=0)


class Generator:
    def __init__(self, seed: str, for_sqlite: bool) -> None:
        self.random = random.Random(seed)
        self.for_sqlite = for_sqlite
        self.aliases = 0
        self.named: dict[str, list[str]] = {}

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def one_of(self, *makers: tuple[float, Callable[[], str]]) -> str:
        return self.random.choices([maker for _, maker in makers], [weight for weight, _ in makers])[0]()

    def kind(self) -> str:
        return self.pick(INT, INT, INT, TEXT)

    def kinds(self) -> list[str]:
        return [self.kind() for _ in range(self.random.randint(1, 3))]

    def alias(self) -> str:
        self.aliases += 1
        return f"r{self.aliases}"

    def constant(self, kind: str) -> str:
        return str(self.random.randint(-1, 4)) if kind == INT else f"'{self.pick(*WORDS)}'"

    def column(self, values: tuple[Value, ...], kind: str) -> str:
        """Never a bare integer, which GROUP BY and ORDER BY would take for a position."""
        fitting = [value.sql for value in values if value.kind == kind]
        return self.pick(*fitting) if fitting else f"coalesce({self.constant(kind)}, NULL)"

    def value(self, scope: Scope, kind: str, size: int = 2) -> str:
        if size == 0 or self.chance(0.55):
            return self.column(scope.outer if scope.outer and self.chance(0.15) else scope.own, kind)

        def part() -> str:
            return self.constant(kind) if self.chance(0.3) else self.value(scope, kind, size - 1)

        def test() -> str:
            return self.condition(scope, size - 1)

        def truth() -> str:
            return f"CAST(({test()}) AS INT)"

        return self.one_of(
            (3, lambda: f"({part()} {self.pick('+', '-', '%') if kind == INT else '||'} {part()})"),
            (1, lambda: f"{self.pick('coalesce', 'nullif')}({part()}, {part()})"),
            (1, lambda: f"CASE WHEN {test()} THEN {part()}{self.pick('', ' ELSE ' + part())} END"),
            (1.5 * (kind == INT), truth),
            (1.5 * (scope.depth > 0), lambda: self.scalar_subquery(scope.inside(), kind)),
        )

    def comparison(self, left: str, right: str) -> str:
        sign = self.pick("=", "=", "=", "=", "<>", "<", "<=", ">", ">=", "<=>")
        return f"({left} {'IS' if sign == '<=>' and self.for_sqlite else sign} {right})"

    def condition(self, scope: Scope, size: int = 2) -> str:
        kind = self.kind()

        def part() -> str:
            return self.value(scope, kind, size)

        def test() -> str:
            return self.condition(scope, size - 1)

        def negation() -> str:
            return self.pick("", "NOT ")

        def exists() -> str:
            """SQLite ignores DISTINCT right inside EXISTS, which is wrong where LIMIT skips rows."""
            query = self.query(scope.inside(), self.kinds())
            return f"EXISTS (SELECT * FROM ({query}))" if self.for_sqlite else f"EXISTS ({query})"

        def in_query() -> str:
            kinds = [self.kind() for _ in range(1 + self.chance(0.25))]
            left = ", ".join(self.value(scope.flat(), each, 1) for each in kinds)
            return f"({left}) {negation()}IN ({self.query(scope.inside(), kinds)})"

        return self.one_of(
            (3, lambda: self.comparison(part(), self.constant(kind))),
            (2, lambda: self.comparison(part(), part())),
            (1, lambda: f"({part()} IS {negation()}NULL)"),
            (1, lambda: f"{part()} {negation()}IN ({self.constant(kind)}, {self.pick('NULL', part(), part())})"),
            (0.5, lambda: f"({part()} {negation()}BETWEEN {self.constant(kind)} AND {part()})"),
            (3 * (size > 0), lambda: f"({test()} {self.pick('AND', 'OR', 'OR')} {test()})"),
            (0.5 * (size > 0), lambda: f"(NOT {test()})"),
            (2 * (scope.depth > 0), lambda: f"({in_query()})"),
            (1.5 * (scope.depth > 0), lambda: f"({negation()}{exists()})"),
        )

    def link(self, left: tuple[Value, ...], right: tuple[Value, ...]) -> str:
        kind = self.kind()
        return self.comparison(self.value(Scope(left), kind, self.chance(0.3)), self.column(right, kind))

    def scalar_subquery(self, scope: Scope, kind: str) -> str:
        if self.chance(0.3):
            return f"({self.select(scope, [kind])} ORDER BY 1{self.pick('', ' DESC')} LIMIT 1)"
        source, scope = self.source(scope)
        total = self.aggregate(scope, kind)
        if self.chance(0.3):
            total = f"coalesce({total}, {self.column(scope.outer, kind)})"
        having = f" HAVING count(*) {self.pick('<', '>')} 2" if self.chance(0.15) else ""
        return f"(SELECT {total} {source}{having})"

    def table(self, scope: Scope) -> tuple[str, tuple[Value, ...]]:
        alias = self.alias()
        if scope.depth > 0 and self.chance(0.3):
            kinds = self.kinds()
            sql = f"({self.query(Scope((), scope.outer, scope.depth - 1), kinds)})"
        elif self.named and self.chance(0.6):
            sql = self.pick(*self.named)
            kinds = self.named[sql]
        else:
            sql = self.random.choices(list(TABLE_SIZES), [1, 1, 4, 4, 4, 4])[0]
            return f"{sql} {alias}", tuple(Value(f"{alias}.{name}", kind) for name, kind in COLUMNS.items())
        return f"{sql} {alias}", tuple(Value(f"{alias}.x{i}", kind) for i, kind in enumerate(kinds))

    def source(self, scope: Scope) -> tuple[str, Scope]:
        """FROM and WHERE."""
        sql, own = self.table(scope)
        conditions = []
        has_commas = self.chance(0.2)
        joins = self.random.choices([0, 1, 2], [5, 4, 2] if scope.depth > 1 else [6, 2, 0])[0]
        for step in range(joins):
            table, added = self.table(scope)
            on = self.link(own, added)
            if self.chance(0.4):
                on += f" {self.pick('AND', 'AND', 'OR')} {self.condition(Scope(own + added, scope.outer), 1)}"
            join = self.pick("", "", "", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
            if has_commas:
                sql += f", {table}"
                conditions.append(f"({on})")
            elif join == "RIGHT" and self.for_sqlite:
                # SQLite 3.40 loses and repeats rows around a RIGHT JOIN.
                sql = f"{table} LEFT JOIN {f'({sql})' if step else sql} ON {on}"
            elif join not in ("SEMI", "ANTI") or step < joins - 1:
                sql += f" {'' if join in ('SEMI', 'ANTI') else join} JOIN {table} ON {on}"
            elif self.for_sqlite:
                conditions.append(f"{'NOT ' * (join == 'ANTI')}EXISTS (SELECT 1 FROM {table} WHERE {on})")
                continue
            else:
                sql += f" LEFT {join} JOIN {table} ON {on}"
                continue
            own += added
        scope = replace(scope, own=own)
        while scope.outer and self.chance(0.45):
            conditions.append(self.link(scope.outer, own))
        while self.chance(0.35):
            conditions.append(self.condition(scope))
        return f"FROM {sql}" + (" WHERE " + " AND ".join(conditions) if conditions else ""), scope

    def aggregate(self, scope: Scope, kind: str, over: str = "") -> str:
        """Its argument names no outer column, which would make it an aggregate of the outer query."""
        name = self.pick("min", "max", *(["sum", "count", "count"] if kind == INT else []))
        if name == "count" and self.chance(0.5):
            return f"count({self.pick('*', '1')}){over}"
        argument = self.value(Scope(scope.own), self.kind() if name == "count" else kind, 1)
        return f"{name}({'DISTINCT ' * (self.chance(0.25) and not over)}{argument}){over}"

    def order_key(self, sql: str) -> str:
        return sql + self.pick("", "", " DESC", " NULLS LAST", " DESC NULLS FIRST")

    def frame(self, unit: str) -> str:
        bounds = ["UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "3 FOLLOWING"]
        start = self.random.randrange(len(bounds))
        end = self.pick(*bounds[max(start, 1) :], "UNBOUNDED FOLLOWING")
        return f" {unit} BETWEEN {bounds[start]} AND {end}"

    def window(self, scope: Scope, kind: str, counts_rows: bool) -> str:
        """One that counts rows orders them by all their columns, so that only equal rows tie."""
        own = Scope(scope.own)
        over = f"PARTITION BY {self.column(scope.own, self.kind())} " if self.chance(0.7) else ""
        if not counts_rows and self.chance(0.3):
            return self.aggregate(own, kind, f" OVER ({over})")
        keys = self.random.sample([value.sql for value in scope.own], len(scope.own)) if counts_rows else []
        over += "ORDER BY " + ", ".join(map(self.order_key, keys or [self.column(scope.own, INT)]))
        frame = self.frame("ROWS" if counts_rows else "RANGE") if self.chance(0.7) else ""
        argument = self.column(scope.own, kind)
        ranks = ["row_number()", "row_number()", "ntile(3)"] if counts_rows else ["rank()", "dense_rank()"]
        shift = f"{self.pick('lag', 'lead')}({argument}{self.pick('', ', 2', ', 1, ' + self.constant(kind))})"
        return self.one_of(
            (2, lambda: self.aggregate(own, kind, f" OVER ({over}{frame})")),
            (2 * (kind == INT), lambda: f"{self.pick(*ranks)} OVER ({over})"),
            (counts_rows, lambda: f"{shift} OVER ({over})"),
            (counts_rows, lambda: f"{self.pick('first_value', 'last_value')}({argument}) OVER ({over}{frame})"),
        )

    def items(self, scope: Scope, kinds: list[str]) -> list[str]:
        has_windows = self.chance(0.25)
        counting = self.random.randrange(len(kinds) + 1)
        return [
            self.window(scope, kind, i == counting) if has_windows and self.chance(0.6) else self.value(scope, kind)
            for i, kind in enumerate(kinds)
        ]

    def rollup(self, source: str, scope: Scope) -> tuple[str, list[str]]:
        """A grouping by sets, which SQLite gets as a union."""
        keys = self.random.sample(scope.own, min(2, len(scope.own)))
        totals = [self.aggregate(scope, INT) for _ in range(2)]
        is_cube = self.chance(0.5)

        def select(shown: list[str], label: str) -> str:
            return f"SELECT {listed([*shown, label, *totals])} {source}"

        kinds = [key.kind for key in keys] + [INT] * 3
        names = [key.sql for key in keys]
        if not self.for_sqlite:
            grouping = f"GROUP BY {', '.join(names)} WITH {'CUBE' if is_cube else 'ROLLUP'}"
            return f"{select(names, 'GROUPING__ID')} {grouping}", kinds
        parts = []
        for label in range(1 << len(keys)):
            shown = ["NULL" if label >> (len(keys) - 1 - i) & 1 else name for i, name in enumerate(names)]
            kept = ", ".join(name for name in shown if name != "NULL")
            if is_cube or label & (label + 1) == 0:
                parts.append(select(shown, str(label)) + (f" GROUP BY {kept}" if kept else ""))
        return " UNION ALL ".join(parts), kinds

    def select(self, scope: Scope, kinds: list[str]) -> str:
        source, scope = self.source(scope)
        start = "SELECT DISTINCT" if self.chance(0.15) else "SELECT"
        if self.chance(0.04):
            sql, given = self.rollup(source, scope)
            alias = self.alias()
            source = f"FROM ({sql}) {alias}"
            scope = replace(scope, own=tuple(Value(f"{alias}.x{i}", kind) for i, kind in enumerate(given)))
        if not self.chance(0.3):
            return f"{start} {listed(self.items(scope, kinds))} {source}"
        if self.chance(0.25):
            return f"{start} {listed([self.aggregate(scope, kind) for kind in kinds])} {source}"
        keys = tuple(Value(self.value(Scope(scope.own), kind, self.chance(0.3)), kind) for kind in self.kinds())
        totals = tuple(Value(self.aggregate(scope, kind), kind) for kind in self.kinds())
        grouped = Scope(keys + totals, scope.outer)
        # Only keys that are columns can be named from a subquery.
        columns = replace(scope, own=tuple(key for key in keys if key in scope.own))
        having = f" HAVING {self.condition(columns if self.chance(0.3) else grouped, 1)}" if self.chance(0.4) else ""
        grouping = ", ".join(key.sql for key in keys)
        return f"{start} {listed(self.items(grouped, kinds))} {source} GROUP BY {grouping}{having}"

    def set_operation(self, left: str, right: str, width: int) -> str:
        operator = self.pick("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL")
        if not self.for_sqlite or operator not in ("INTERSECT ALL", "EXCEPT ALL"):
            return f"{left} {operator} {right}"
        names = ", ".join(f"x{i}" for i in range(width))
        numbered = f"SELECT *, row_number() OVER (PARTITION BY {names}) FROM"
        return f"SELECT {names} FROM ({numbered} ({left}) {operator.split()[0]} {numbered} ({right}))"

    def order(self, width: int) -> str:
        return " ORDER BY " + ", ".join(self.order_key(str(i + 1)) for i in self.random.sample(range(width), width))

    def query(self, scope: Scope, kinds: list[str]) -> str:
        sql = self.select(scope, kinds)
        if self.chance(0.15):
            sql = self.set_operation(sql, self.select(scope, kinds), len(kinds))
        if self.chance(0.15):
            sql += f"{self.order(len(kinds))} LIMIT {self.pick('', '', '1, ')}{self.random.randint(0, 6)}"
        return sql

    def statement(self) -> tuple[str, bool]:
        """A query, and whether the order of its rows is defined."""
        start = ""
        if self.chance(0.25):
            kinds = self.kinds()
            start = f"WITH w AS ({self.query(Scope(depth=1), kinds)}) "
            self.named["w"] = kinds
        kinds = self.kinds()
        scope = Scope(depth=self.random.randint(1, 2))
        if self.chance(0.3):
            return start + self.select(scope, kinds) + self.order(len(kinds)), True
        return start + self.query(scope, kinds), False


def listed(items: list[str]) -> str:
    return ", ".join(f"{item} AS x{i}" for i, item in enumerate(items))
