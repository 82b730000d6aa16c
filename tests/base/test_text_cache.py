from agentweir.base.text_cache import TextCache, clear_text_caches


def test_a_value_is_made_once_even_if_it_is_empty():
    cache, made = TextCache(16_000), []
    assert [cache.of("key", 10, lambda: made.append(1) or []) for _ in range(3)] == [[]] * 3
    assert made == [1]


def test_a_long_text_is_not_kept():
    cache = TextCache(16_000)
    assert cache.of("key", 1_000, lambda: 7) == 7
    assert cache.values == {}


def test_its_size_is_bounded_and_it_can_be_cleared():
    cache = TextCache(16_000)
    for key in range(1_000):
        cache.of(key, 700, str)
        assert key in cache.values
        assert len(cache.values) <= 17
    clear_text_caches()
    assert cache.values == {}
