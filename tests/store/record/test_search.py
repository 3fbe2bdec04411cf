"""What a query finds."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from switchboard.model.payloads import PayloadKind
from switchboard.store import frames
from tests.rigs.books import Books
from tests.rigs.transcripts import reply

TEXTS = {
    "chinese": "请修复登录流程v2的问题",
    "japanese": "ログイン画面を直してください",
    "korean": "로그인화면을 고쳐주세요",
    "thai": "แก้ไขหน้าเข้าสู่ระบบ",
    "accents": "Le café de Zürich, ПРИВЕТ",
    "code": 'src/auth_token.py: if a AND NOT b: print("NEAR(x)") # 100% c++',
    "emoji": "shipped🚀 at last",
    "nul": "before\0after",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with closing(Books(tmp_path_factory.mktemp("library"))) as books:
        books.session(frame := books.frame("Library"), *map(reply, TEXTS.values()))
        books.log(frame)
        yield books


@pytest.mark.parametrize(
    ("name", "queries"),
    {
        "chinese": ["登", "题", "登录", "修复登录流程", "流程v2", "问题 修复", "v2"],
        "japanese": ["ログイン", "ﾛｸﾞｲﾝ", "を", "直して"],
        "korean": ["화면", "고쳐"],
        "thai": ["เข้าสู่ระบบ"],
        "accents": ["cafe", "CAFE\u0301", "zür", "привет", "прив"],
        "code": ["auth_token.py", "src/auth_to", "AND", "NOT b", 'print("NEAR(', "100%", "c++ *"],
        "emoji": ["🚀", "shipped", "last ship"],
        "nul": ["after"],
    }.items(),
)
def test_text_is_found_in_any_script_and_operators_are_only_words(library, name, queries):
    for query in queries:
        found = [hit.text for hit in library.find(query)]
        assert found == [TEXTS[name].replace("\0", "\ufffd")], query


@pytest.mark.parametrize(
    "query", ["录登", "修登", "cafe 登录", "token_auth", "🎉", "b OR cafe", "*"]
)
def test_every_word_must_be_there_and_in_one_piece(library, query):
    assert library.find(query) == []


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text() | st.text("\"'*^:(){}+-,. \\\0aAND登🚀\u0301"))
def test_any_text_is_a_valid_query(library, query):
    assert len(library.find(query, "shop")) <= len(TEXTS) + 1


def test_an_unfinished_word_is_found_however_many_others_begin_like_it(books):
    books.session(frame := books.frame(), *(reply(f"conf{n}") for n in range(99)))
    books.session(frame, reply("please confirm"))
    books.log(frame)
    assert [hit.text for hit in books.find("please conf")] == ["please confirm"]


def test_a_talkative_frame_or_project_does_not_crowd_out_another(books):
    quiet, near, loud = books.frame(project="blog"), books.frame(), books.frame()
    for frame, count in ((quiet, 1), (near, 1), (loud, 100)):
        books.session(frame, *(reply("needle") for _ in range(count)))
        books.log(frame)
    assert {hit.frame for hit in books.find("needle", limit=10)} == {quiet.id, near.id, loud.id}
    books.session(loud, *(reply("needle") for _ in range(1100)))
    books.log(loud)
    assert [hit.frame for hit in books.find("needle", "blog")] == [quiet.id]


def test_titles_briefs_and_handoffs_are_found_on_the_child_before_anyone_claims_them(books):
    parent, child = books.frame("Shop"), books.frame("修复 walrus -> C++")
    books.payload(PayloadKind.BRIEF, child, "Feed the walrus", parent.id)
    books.payload(PayloadKind.HANDOFF, parent, "Fed", child.id, note="Wash the walrus")
    found = [(hit.frame, hit.kind) for hit in books.find("walr")]
    assert found == [(child.id, "title"), (child.id, "handoff"), (child.id, "brief")]
    assert [len(books.find(query)) for query in ("复", "->", "alru")] == [1, 1, 1]
    books.write(frames.retitle, child, "Seal")
    assert [hit.kind for hit in books.find("walrus")] == ["handoff", "brief"]
    assert [hit.kind for hit in books.find("seal")] == ["title"]


def test_a_removed_project_leaves_no_words_behind(books):
    books.session(frame := books.frame("Secret 标题"), reply("secret 秘密"))
    books.log(frame)
    assert len(books.find("secret")) == 2
    books.sql("DELETE FROM projects")
    assert books.sql("SELECT count(*) FROM items_words") == [(0,)]
    assert books.sql("SELECT count(*) FROM papers_index('secret OR 标题')") == [(0,)]
