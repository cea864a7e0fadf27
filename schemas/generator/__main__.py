from schemas.generator.files import FOLDER, expected_files

files = expected_files()
for path in set(FOLDER.rglob("*.json")) - set(files):
    path.unlink()
for path, content in files.items():
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")
