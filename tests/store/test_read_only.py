import pytest
from store_samples import alert

from agentweir.store import Store, StoreError, StoreUnavailableError
from agentweir.store.hits import add_hits

WRITES = [
    "INSERT INTO superseded (row_id) SELECT row_id FROM hits",
    "WITH 1 AS x INSERT INTO superseded (row_id) SELECT row_id FROM hits",
    "TRUNCATE TABLE hits",
    "DROP VIEW alerts",
    "ALTER TABLE hits DELETE WHERE 1",
    "CREATE TABLE t (a Int8) ENGINE = Memory",
    "SET readonly = 0",
    "USE system",
    "SELECT 1 SETTINGS readonly = 0",
    "SELECT 1; TRUNCATE TABLE hits",
]
FILE_ACCESS = [
    "SELECT * FROM file('{old}')",
    "SELECT file('{old}')",
    "SELECT `file` /* comment */ ('{old}')",
    "SELECT * APPLY file FROM (SELECT '{old}')",
    "SELECT * FROM '{old}'",
    "SELECT * FROM default.`{old}`",
    "DESCRIBE default.`{old}`",
    "DESCRIBE file('{old}')",
    "SELECT * FROM filesystem('{old.parent}')",
    "SELECT * FROM eval('SELECT file(''{old}'')')",
    "SELECT 1 INTO OUTFILE '{new}'",
    "SHOW TABLES into /* comment */ outfile '{new}'",
    "(SELECT 1) INTO OUTFILE '{old}' TRUNCATE",
]


@pytest.mark.parametrize("write", [True, False])
def test_a_query_cannot_write(store, settings, write):
    add_hits(store.writer(), [alert(1)])
    with Store.open(settings, write=write) as other:
        for sql in WRITES:
            with pytest.raises(StoreError, match=r"read-?only|Multi-statements"):
                other.query(sql)
        assert other.query("SELECT count() AS n FROM alerts") == [{"n": 1}]
    assert add_hits(store.writer(), [alert(2)]) == 1


def test_a_query_cannot_reach_files(store, tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("private\n")
    for sql in FILE_ACCESS:
        with pytest.raises(StoreError, match=r"cannot|READONLY|UNKNOWN_(TABLE|DATABASE)"):
            store.query(sql.format(old=old, new=new))
    assert old.read_text() == "private\n"
    assert not new.exists()


@pytest.fixture
def private_file(tmp_path):
    (tmp_path / "private").write_text("private\n")
    return tmp_path / "private"


def outcome(store, sql, parameters=None):
    try:
        return str(store.query(sql, parameters))
    except StoreError as error:
        return str(error)


def test_nothing_is_resolved_after_the_check(store, private_file):
    hidden = "{x:Array(/* ' */String)}"
    cases = {
        "SELECT * FROM {d:Identifier}.`PATH` SETTINGS param_d = 'default'": None,
        "DESCRIBE { d : Identifier }.`PATH`": {"d": "default"},
        "SELECT * FROM `PATH` SETTINGS database = 'default'": None,
        "SELECT * FROM `PATH` SETTINGS limit = 1, param_a = 'b', `database` = 'default'": None,
        "SELECT * FROM `PATH` SETTINGS database = {d:String}": {"d": "default"},
        "SELECT 1 SETTINGS `select` = 'file(''PATH'')'": None,
        "SELECT 1 SETTINGS filter = 'file(''PATH'') LIKE ''p%'''": None,
        "SELECT * SETTINGS implicit_table_at_top_level = 'default.`PATH`'": None,
        "SELECT * FROM (SELECT 1 SETTINGS additional_result_filter = 'file(''PATH'') = 1')": None,
        f"SELECT {hidden}, file('PATH'), {hidden}": {"x": ["a"]},
        "SELECT joinGet('default.PATH', 'a', 1)": None,
        "SELECT arrayMap(hasColumnInTable, ['default'], ['PATH'], ['c1'])": None,
    }
    told = {
        sql: outcome(store, sql.replace("PATH", str(private_file)), parameters)
        for sql, parameters in cases.items()
    }
    assert {sql: said for sql, said in told.items() if not said.startswith("a query cannot")} == {}


def test_a_parameter_is_never_pasted_into_the_statement(store, private_file):
    value = f", file($${private_file}$$), "
    assert store.query("SELECT '%(x)s' AS t", {"x": value}) == [{"t": "%(x)s"}]
    assert store.query("SELECT '%(x)s' AS t, {x:String} AS x", {"x": value}) == [
        {"t": "%(x)s", "x": value}
    ]


def test_a_database_of_files_is_refused_whatever_its_name_or_age(store, admin, private_file):
    store.query("SELECT 1")
    for name in ("later", "my-files"):
        admin.execute(f"CREATE DATABASE `{name}` ENGINE = Filesystem('{private_file.parent}')")
        try:
            with pytest.raises(StoreError, match=f"cannot use the database {name}"):
                store.query(f"SELECT * FROM `{name}`.private")
        finally:
            admin.execute(f"DROP DATABASE `{name}`")


def test_a_query_cannot_reach_urls(store, clickhouse_server):
    own = f"127.0.0.1:{clickhouse_server.ports[0]}"
    for sql in (
        f"SELECT * FROM url('http://{own}/ping', LineAsString)",
        f"DESCRIBE \"url\"('http://{own}/ping')",
        f"SELECT 1 IN (SELECT * FROM remote('{own}', system.one))",
    ):
        with pytest.raises(StoreError, match="cannot reach outside the store"):
            store.query(sql)


def test_ordinary_sql_is_not_mistaken(store):
    text = "it's file('x') INTO OUTFILE \\ url( FORMAT CSV 100%"
    cases = {
        r"SELECT 'it''s file(''x'') INTO OUTFILE \\ url( FORMAT CSV 100%' AS t": [{"t": text}],
        "-- why\nwith 2 as n select n; -- file": [{"n": 2}],
        "SELECT format('{}!', 'a') AS `the file`": [{"the file": "a!"}],
        "SELECT number FROM numbers(1) WHERE number IN (0, 1)": [{"number": 0}],
        "SELECT 1 AS n LIMIT 0": [],
        "SELECT {n:UInt8} AS n, {s:String} AS s SETTINGS param_n = 5, param_s = 'a', readonly = 1": [{"n": 5, "s": "a"}],
        "SELECT {e:Enum('a}' = -1)} AS e SETTINGS param_e = 'a}'": [{"e": "a}"}],
        "SELECT '{d:Identifier} SETTINGS a = b' AS aiScore": [{"aiScore": "{d:Identifier} SETTINGS a = b"}],
        "SELECT count() AS n FROM system.settings WHERE name = 'readonly'": [{"n": 1}],
        "SHOW SETTINGS LIKE 'no such'": [],
        "SHOW TABLES LIKE 'alerts'": [{"name": "alerts"}],
    }  # fmt: skip
    for sql, expected in cases.items():
        assert store.query(sql) == expected
    assert store.query("SELECT {t:String} AS t", {"t": text}) == [{"t": text}]


def test_a_mistake_is_one_line_and_not_worth_a_retry(store):
    for sql, cause in {
        "SELECT sesion_id\nFROM alerts": r"sesion_id.*session_id.*\(UNKNOWN_IDENTIFIER\)$",
        "SELEC 1": r"Syntax error.*\(SYNTAX_ERROR\)$",
        "SELECT 1 FORMAT CSV": "use --format",
        "SELECT throwIf(number = 900000, 'late') FROM numbers(1000000)": "late",
    }.items():
        with pytest.raises(StoreError, match=cause) as error:
            store.query(sql)
        assert "\n" not in str(error.value)
        assert not isinstance(error.value, StoreUnavailableError)


def test_a_store_opened_for_reading_refuses_to_add(store, settings):
    with Store.open(settings, write=False) as reader, pytest.raises(StoreError, match="reading"):
        add_hits(reader.writer(), [alert(1)])
