"""The walk-through and the cell magic, under a real Jupyter kernel."""

import unittest

import nbformat
from nbclient import NotebookClient
from test_package import ON_FAKES, PRELUDE, ROOT


def results_of(notebook, **options):
    client = NotebookClient(notebook, kernel_name="python3", timeout=120, skip_cells_with_tag="needs-gpu")
    client.execute(cwd=ROOT / "examples", **options)
    return [output.get("data", output) for cell in notebook.cells for output in cell.get("outputs", [])]


class Notebooks(unittest.TestCase):
    def test_the_walk_through_shows_a_report_a_table_and_a_diff(self):
        results = results_of(nbformat.read(ROOT / "examples/walkthrough.ipynb", as_version=4))
        pages = [result.get("text/html", "") for result in results]
        self.assertEqual(sum(page.startswith("<iframe") for page in pages), 2)
        self.assertTrue(any("<table" in page and "padded" in page for page in pages))

    def test_the_magic_profiles_its_cell_and_keeps_its_variables(self):
        sources = [PRELUDE, "import warpscope_profiler as ws",
                   "%%warpscope --metrics dram__bytes_read.sum\ngpu.launch_kernel()\nkept = 'the value'", "kept"]
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
        report, kept = results_of(notebook, env=ON_FAKES)
        self.assertIn("mix", report["text/plain"])
        self.assertEqual(kept["text/plain"], "'the value'")


if __name__ == "__main__":
    unittest.main()
