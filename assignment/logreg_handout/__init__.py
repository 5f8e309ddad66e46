"""The lesson's source and the files that go beside it in student.zip."""
