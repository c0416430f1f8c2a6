"""Code with its words taken out."""

import ast


def without_words(code):
    """What translation must leave alone. An f-string's fields may change places and widths."""
    return ast.unparse(_Wordless().visit(ast.parse(code)))


class _Wordless(ast.NodeTransformer):
    def visit_Constant(self, node):
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node):
        fields = [self.visit(v.value) for v in node.values if isinstance(v, ast.FormattedValue)]
        return ast.List(sorted(fields, key=ast.unparse))
