import pytest

from survey.analysis.platforms import clean_name


@pytest.mark.parametrize(
    ("generator", "name"),
    [
        ("https://wordpress.org/?v=6.4", "WordPress"),
        ("WordPress 6.4.2", "WordPress"),
        ("wordpress/1.5.1-alpha", "WordPress"),
        ("Powered by WPBakery Page Builder - drag and drop", "WordPress"),
        ("Drupal 10 (https://www.drupal.org)", "Drupal"),
        ("Joomla! - Open Source Content Management", "Joomla!"),
        ("Jekyll v4.3.2", "Jekyll"),
        ("Microsoft Word 15 (filtered)", "Microsoft Word"),
        ("https://www.podbean.com/?v=5.5", "podbean.com"),
        ("http://www.movabletype.org/?v=3.2", "Movable Type"),
        ("TYPO3 4.2 CMS", "TYPO3"),
        ("Ghostwriter 2", "Ghostwriter"),
        ("11ty", "11ty"),
        ("...", None),
        (" 2.0", None),
        (None, None),
    ],
)
def test_a_generator_loses_its_version_and_slogan(generator, name):
    assert clean_name(generator) == name
