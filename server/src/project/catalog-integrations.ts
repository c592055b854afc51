// catalogs.yml, of which only the database that a catalog sends its models to is read.
import type { Unknown } from '../base/unknown';
import { adapterNamed } from '../dialects/adapters/adapters';
import type { Project } from './handles';
import { yamlAt } from './package-root';
import { resolvePath } from './paths';
import { profileOf } from './profile';
import { namedItems } from './properties-file';
import { renderYaml } from './context/render-yaml';
import { field, nameIn, textOf } from './yaml/tree';

export const integrationsPathOf = ({ root }: Project): string => resolvePath(root, 'catalogs.yml');

interface Databases {
  /** It overrules a model's own `database`. */
  readonly forced: string | Unknown | undefined;
  /** It takes the place of the profile's. */
  readonly implied: string | Unknown | undefined;
}

export function databasesOfCatalog(project: Project, name: string): Databases {
  const { type = '' } = profileOf(project);
  const written = field(yamlAt(project.workspace, integrationsPathOf(project)), 'catalogs');
  const catalogs = namedItems(written && renderYaml(written, { project }));
  const catalog = catalogs.find((each) => each.name.toLowerCase() === name.toLowerCase())?.yaml;

  // The file's first form lists integrations, and its second has a mapping for each adapter.
  const integrations = namedItems(field(catalog, 'write_integrations'));
  const activeName = textOf(field(catalog, 'active_write_integration')) ?? integrations[0]?.name;
  const integration = integrations.find((each) => each.name === activeName)?.yaml;
  const settings = integration ?? field(field(catalog, 'config'), type);

  const ownName = field(integration ?? catalog, 'name');
  const linked = field(field(settings, 'adapter_properties'), 'catalog_linked_database');
  return {
    forced: nameIn(field(settings, 'catalog_database')),
    implied: nameIn(adapterNamed(type)?.catalogIsDatabase ? ownName : linked),
  };
}
