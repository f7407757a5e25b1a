import pytest

from tests.support.analyses import links, page


@pytest.mark.parametrize(
    "script",
    [
        'window.location.href = "/home/";',
        "location='/home/'",
        "<!--\ntop.location.replace('home/../../home/') // if need be\n//-->",
        r'document.location.assign("http:\/\/example.org\u002fhome/")',
        "window.location = `/home/` + window.location.search;",
        'var to = "/home/"; window.location = to;',
        'window.onload = function() { window.location.href = "/home/" }',
        'setTimeout(() => { location.href = "/home/"; }, 3000);',
        '(function () { /* moved */ self.location = "/home/"; })();',
        'document.addEventListener("DOMContentLoaded", function () { location = "/home/" })',
    ],
)
def test_a_page_that_is_only_a_move_by_script_is_a_redirect(script):
    result = page(f'<script>{script}</script><p>Moved <a href="/home/">here</a>.')
    assert (result.outcome, result.redirects_to) == ("redirected", "http://example.org/home/")
    assert result.detail == "by a script"


def test_so_is_one_that_moves_when_its_body_has_loaded():
    assert page("""<body onload="location.href='/home/'">""").redirects_to == "http://example.org/home/"


@pytest.mark.parametrize(
    "script",
    [
        'if (screen.width < 600) location.href = "/home/";',
        'function leave() { location.href = "/home/"; }',
        'button.onclick = () => location.assign("/home/")',
        'old && (location.href = "/home/")',
        'setTimeout(function () { location.href = "/home/" }, 60000)',
    ],
)
def test_a_move_that_may_not_happen_soon_is_a_link(script):
    result = page(f"<script>{script}</script>")
    assert (result.outcome, links(result)) == ("analysed", {"/home/": "page"})


@pytest.mark.parametrize(
    "markup",
    [
        '<script>location.href = "/home/" + language;</script>',
        '<script>// location.href = "/home/";</script>',
        '<script>var location = "Paris"; shop.location = "Rome"; location.hash = "a"</script>',
        '<script>same = location.href == "/home/"</script>',
        '<script>location.href = "/a/doc"</script>',
        '<script type="text/template">location.href = "/home/"</script>',
        '<pre>location.href = "/home/"</pre>',
        """<button onclick="location.href='/home/'">""",
        f'<script>location.href = "/home/"</script><p>{"An article. " * 50}',
    ],
)
def test_other_pages_are_read(markup):
    assert page(markup).outcome == "analysed"
