// Imports, exports and namespaces.
import type * as Ast from "typescript/ast";
import type { Compiler } from "../compiler/load-compiler.ts";
import { addMember } from "./bindings.ts";
import type { Builder, Visitors } from "./builder.ts";
import type { Expression } from "./summary.ts";
import { createObject } from "./expressions.ts";
import { declareNamed } from "./visit-declarations.ts";

type Import = Extract<Expression, { kind: "import" }>;

/** @param name The export to import. Without it, the value is the whole module. */
export function createImport(
  builder: Builder,
  specifierNode: Ast.Node,
  binding: Ast.Node,
  name?: string,
): Import {
  const specifier = (specifierNode as Ast.StringLiteral).text;
  const { specifiers } = builder.file;
  if (!specifiers.has(specifier)) specifiers.set(specifier, builder.createSite(specifierNode));
  return { kind: "import", site: builder.createSite(binding), specifier, name };
}

function declareImport(builder: Builder, specifier: Ast.Node, binding: Ast.Identifier, name?: string): void {
  const expression = createImport(builder, specifier, binding, name);
  builder.declare(binding.text).values.push({ expression, owner: builder.owner });
  if (name === undefined) builder.file.namespaceImports.push(expression);
}

export function createModuleVisitors(ts: Compiler): Visitors {
  const { SyntaxKind: Kind } = ts;
  return {
    [Kind.ImportDeclaration](builder, { importClause, moduleSpecifier }: Ast.ImportDeclaration) {
      // An import of types is recorded too, because `--watch` needs to know which files' types depend on which.
      createImport(builder, moduleSpecifier, moduleSpecifier);
      const { name, namedBindings } = importClause ?? {};
      if (name) declareImport(builder, moduleSpecifier, name, "default");
      if (namedBindings && ts.isNamespaceImport(namedBindings))
        declareImport(builder, moduleSpecifier, namedBindings.name);
      else
        for (const element of namedBindings?.elements ?? [])
          declareImport(builder, moduleSpecifier, element.name, (element.propertyName ?? element.name).text);
    },
    [Kind.ImportEqualsDeclaration](builder, { name, moduleReference }: Ast.ImportEqualsDeclaration) {
      if (ts.isExternalModuleReference(moduleReference))
        declareImport(builder, moduleReference.expression, name);
    },
    [Kind.ExportDeclaration](builder, { exportClause, moduleSpecifier }: Ast.ExportDeclaration) {
      if (!exportClause || ts.isNamespaceExport(exportClause)) {
        const module = createImport(
          builder,
          moduleSpecifier as Ast.Node,
          exportClause?.name ?? (moduleSpecifier as Ast.Node),
        );
        if (exportClause) builder.exports.set(exportClause.name.text, module);
        else builder.file.reexports.push(module.specifier);
        return;
      }
      for (const { name, propertyName } of exportClause.elements) {
        const { text } = propertyName ?? name;
        builder.exports.set(
          name.text,
          moduleSpecifier
            ? createImport(builder, moduleSpecifier, name, text)
            : builder.createReference(name, text),
        );
      }
    },
    [Kind.ExportAssignment](builder, node: Ast.ExportAssignment) {
      builder.exports.set("default", builder.visit(node.expression, "default"));
    },
    [Kind.ModuleDeclaration](builder, node: Ast.ModuleDeclaration) {
      if (node.modifierFlags & ts.ModifierFlags.Ambient) return;
      const [parent, outerExports] = [
        createObject(builder.createSite(node.name), builder.owner),
        builder.exports,
      ];
      builder.exports = new Map();
      builder.runInScope(() => builder.visit(node.body));
      for (const [name, expression] of builder.exports)
        addMember(builder, {
          name,
          site: parent.site,
          parent,
          expression,
          isStatic: false,
          isDeclaration: true,
        });
      builder.exports = outerExports;
      declareNamed(builder, node, parent);
    },
  };
}
