// Keeps the Testing view's items equal to the workspace's properties: file, groups, property.
import * as vscode from "vscode";

import type { Connection } from "../connection";
import { toRange, uriKey } from "../positions";
import { PROPERTIES, type Property } from "../protocol";

export interface Named {
  uri: string;
  name: string;
}

export class Tree {
  private readonly subjects = new WeakMap<vscode.TestItem, Named>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly connection: Connection,
  ) {}

  async loadWorkspace(): Promise<void> {
    const properties = (await this.connection.request(PROPERTIES, {})) ?? [];
    const files = new Map<string, Property[]>();
    for (const property of properties) {
      const key = uriKey(property.uri);
      files.set(key, [...(files.get(key) ?? []), property]);
    }
    for (const key of new Set([...files.keys(), ...[...this.controller.items].map(([id]) => id)])) {
      this.setFile(vscode.Uri.parse(key), files.get(key) ?? []);
    }
  }

  async loadFile(uri: vscode.Uri): Promise<void> {
    const textDocument = { uri: uri.toString() };
    const properties = await this.connection.request(PROPERTIES, { textDocument });
    // A file that does not parse keeps its items, or they would flicker with each keystroke.
    if (properties) {
      this.setFile(uri, properties);
    }
  }

  setFile(uri: vscode.Uri, properties: Property[]): void {
    if (!properties.length) {
      this.controller.items.delete(uri.toString());
      return;
    }
    const label = vscode.workspace.asRelativePath(uri);
    this.fill(this.item(this.controller.items, uri.toString(), label, uri), uri, properties, 0);
  }

  /** The properties at or under these items, or under all. */
  *properties(items?: readonly vscode.TestItem[]): Generator<[vscode.TestItem, Named]> {
    for (const item of items ?? [...this.controller.items].map(([, file]) => file)) {
      const subject = this.subjects.get(item);
      if (subject) {
        yield [item, subject];
      }
      yield* this.properties([...item.children].map(([, child]) => child));
    }
  }

  find({ uri, name }: Named): vscode.TestItem | undefined {
    const file = this.controller.items.get(uriKey(uri));
    return [...this.properties(file ? [file] : [])].find(([, each]) => each.name === name)?.[0];
  }

  private fill(parent: vscode.TestItem, uri: vscode.Uri, within: Property[], depth: number): void {
    const groups = new Map<vscode.TestItem, Property[]>();
    for (const property of within) {
      const title = property.titles[depth];
      const isLeaf = depth === property.titles.length - 1;
      const id = isLeaf ? `property ${property.name}` : `group ${title}`;
      const item = this.item(parent.children, id, title, uri);
      if (isLeaf) {
        item.range = toRange({ start: property.selectionRange.start, end: property.range.end });
        this.subjects.set(item, { uri: property.uri, name: property.name });
      }
      groups.set(item, isLeaf ? [] : [...(groups.get(item) ?? []), property]);
    }
    parent.children.replace([...groups.keys()]);
    for (const [group, members] of groups) {
      this.fill(group, uri, members, depth + 1);
    }
  }

  /** An item that is there already is kept, and with it its result. */
  private item(
    siblings: vscode.TestItemCollection,
    id: string,
    label: string,
    uri: vscode.Uri,
  ): vscode.TestItem {
    const item = siblings.get(id) ?? this.controller.createTestItem(id, label, uri);
    siblings.add(item);
    return item;
  }
}
