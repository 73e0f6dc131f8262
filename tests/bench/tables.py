"""The benchmark's tables: their columns, and how their text files are laid out and made."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Table:
    name: str
    file: str
    columns: dict[str, str]  # Hive's types. An array's items are joined by "&".
    separator: str = ","
    quoted: bool = False
    inferred: bool = False  # the file has a header, and each engine works out the schema for itself
    pieces: int = 0  # if not 0, `file` is a folder of this many files
    # A file comes from a set of `skep generate`, or from a DuckDB query. In that, ${rows} is `rows` times the scale.
    dataset: str = ""
    query: str = ""
    rows: int = 0
    copy_options: str = "HEADER false"


def columns(declaration: str) -> dict[str, str]:
    return {name: kind for name, kind in map(str.split, declaration.split(", "))}


def uniform(salt: int, limit: int | str) -> str:
    """DuckDB's SQL for a number below `limit` that is fixed by the row number `i`."""
    return f"(hash(i * 1009 + {salt}) % ({limit}))::BIGINT"


USER_LOG = Table(
    "user_log",
    "user_log.csv",
    columns(
        "user_id BIGINT, item_id BIGINT, cat_id INT, merchant_id INT, brand_id INT, month STRING, day STRING, "
        "action INT, age_range INT, gender INT, province STRING"
    ),
    dataset="taobao",
)

GENERATED = [
    USER_LOG,
    Table(
        "train",
        "train.csv",
        columns("user_id BIGINT, age_range INT, gender INT, merchant_id INT, label INT"),
        dataset="taobao",
    ),
    Table(
        "behavior",
        "behavior.csv",
        columns("user_id BIGINT, item_id BIGINT, cat_id INT, kind STRING, ts BIGINT"),
        dataset="behavior",
    ),
    Table(
        "video",
        "video.txt",
        columns(
            "video_id STRING, uploader STRING, age INT, category ARRAY<STRING>, length INT, views BIGINT, "
            "rate DOUBLE, ratings INT, comments INT, related ARRAY<STRING>"
        ),
        separator="\t",
        dataset="video",
    ),
    Table(
        "video_user",
        "video_user.txt",
        columns("uploader STRING, videos INT, friends INT"),
        separator="\t",
        dataset="video",
    ),
    Table(
        "weblog",
        "weblog.csv",
        columns(
            "sttp STRING, session_id STRING, user_id STRING, path STRING, action STRING, at_time STRING, "
            "query STRING, category_id STRING, shop_id STRING, product_id STRING, referrer STRING, sku_id STRING, "
            "results STRING"
        ),
        quoted=True,
        dataset="weblog",
    ),
]

# The first fifth of user_log, in the forms that people's files take.
LOG_START = replace(USER_LOG, dataset="", query="SELECT * FROM user_log LIMIT ${rows}", rows=11_000_000)
FORMS = [
    replace(LOG_START, name="log_clean", file="log_clean.csv"),
    replace(
        LOG_START, name="log_quoted", file="log_quoted.csv", quoted=True, copy_options="HEADER false, FORCE_QUOTE *"
    ),
    replace(LOG_START, name="log_crlf", file="log_crlf.csv", copy_options=r"HEADER false, NEW_LINE '\r\n'"),
    replace(LOG_START, name="log_inferred", file="log_inferred.csv", inferred=True, copy_options="HEADER true"),
    replace(LOG_START, name="log_gzip", file="log.csv.gz", copy_options="HEADER false, COMPRESSION gzip"),
    replace(LOG_START, name="log_pieces", file="log_pieces", pieces=5000, rows=2_500_000),
]

SYNTHETIC = [
    Table(
        "orders",
        "orders.txt",
        columns("order_id BIGINT, customer INT, placed TIMESTAMP, price DECIMAL(12,2), quantity INT, details STRING"),
        separator="\t",
        query=f"""
            SELECT i, {uniform(1, "${rows} // 10 + 1")}, TIMESTAMP '2021-01-01' + to_seconds({uniform(2, 94_608_000)}),
                   ({uniform(3, 500)} * {uniform(4, 500)} * 0.01)::DECIMAL(12, 2), 1 + {uniform(5, 9)},
                   printf('{{"channel":"%s","coupon":%s,"ship":{{"city":"city %d","days":%d}},"tags":["t%d","t%d"]}}',
                          ['web', 'app', 'shop', 'phone'][1 + {uniform(6, 4)}], ['true', 'false'][1 + {uniform(7, 2)}],
                          {uniform(8, 300)}, {uniform(9, 14)}, {uniform(10, 50)}, {uniform(11, 50)})
            FROM range(${{rows}}) t(i)""",
        rows=5_000_000,
        copy_options="HEADER false, QUOTE ''",
    ),
    Table(
        "survey",
        "survey.csv",
        {f"q{n}": "INT" for n in range(300)},
        query=f"SELECT {', '.join(uniform(n, 10 ** (1 + n % 4)) for n in range(300))} FROM range(${{rows}}) t(i)",
        rows=500_000,
    ),
    # These two follow the group-by and join tables of H2O's db-benchmark at its 0.5 GB size.
    Table(
        "measures",
        "measures.csv",
        columns("id1 STRING, id2 STRING, id3 STRING, id4 INT, id5 INT, id6 INT, v1 INT, v2 INT, v3 DOUBLE, tag STRING"),
        query=f"""
            SELECT printf('id%03d', {uniform(1, 100)}), printf('id%03d', {uniform(2, 100)}),
                   printf('id%010d', {uniform(3, "${rows} // 100 + 1")}), {uniform(4, 100)}, {uniform(5, 100)},
                   {uniform(6, "${rows} // 100 + 1")}, 1 + {uniform(7, 5)}, 1 + {uniform(8, 15)},
                   {uniform(9, 100_000_000)} / 1e6, 'id' || {uniform(10, "${rows} * 11 // 10")}
            FROM range(${{rows}}) t(i)""",
        rows=10_000_000,
    ),
    Table(
        "weights",
        "weights.csv",
        columns("tag STRING, weight DOUBLE"),
        query=f"SELECT 'id' || i, {uniform(11, 100_000_000)} / 1e6 FROM range(${{rows}}) t(i) ORDER BY hash(i)",
        rows=10_000_000,
    ),
]

TABLES = {table.name: table for table in GENERATED + FORMS + SYNTHETIC}
