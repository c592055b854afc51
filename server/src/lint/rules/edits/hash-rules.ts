import { ruleSet } from '../../rule';
import { businessKeyChanged } from './business-key-changed';
import { hashEditIn } from '../../edits/hash-edit';
import { hashSettingsChanged } from './hash-settings-changed';
import { hashdiffChanged } from './hashdiff-changed';
import { linkKeysChanged } from './link-keys-changed';
import { vaultPackageChanged } from './vault-package-changed';

export const hashEditRules = ruleSet('Edits to a loaded table', hashEditIn, [
  hashdiffChanged,
  businessKeyChanged,
  linkKeysChanged,
  hashSettingsChanged,
  vaultPackageChanged,
]);
