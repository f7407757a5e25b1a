from tests.support.command import nssurvey


def test_import_tells_of_a_mistake_in_the_list_before_it_starts(folder, tmp_path):
    result = nssurvey(
        "import", tmp_path, "--run", "2027-01", "--data", folder.root, "--watch", "podcsat", check=False
    )
    assert result.returncode and "Did you mean 'podcast'?" in result.stderr
    assert not folder.root.exists()
