import httpx

from flows.demo.server import Answer, serving


def echo(label, path, port):
    return Answer(f"{label} {path} {port}")


def test_a_port_that_is_taken_gives_way_to_another_and_a_freed_one_is_used_again():
    with serving(echo, 0) as first, serving(echo, first) as second:
        assert second != first
        response = httpx.get(
            f"http://127.0.0.1:{first}/x?y", headers={"Host": "a.localhost"}, trust_env=False
        )
        assert response.text == f"a /x?y {first}"
    with serving(echo, first) as again:
        assert again == first
