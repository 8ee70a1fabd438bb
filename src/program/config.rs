//! The tables of languages and sites, and the user's config file that is laid over them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Table, Value};

use super::job::MB;
use super::language::Language;

const BUILT_IN: &str = include_str!("languages.toml");

const COMPARISONS: [&str; 4] = ["tokens", "spaces", "lines", "exact"];

/// How a judge compares outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// `tokens`, `spaces`, `lines` or `exact`, if the site says.
    pub compare: Option<String>,
    /// Whether upper and lower case are the same.
    pub ignore_case: bool,
}

/// The built-in tables with the user's changes.
#[derive(Debug)]
pub struct Config {
    /// The size in bytes to which the build cache is trimmed.
    pub cache_size: u64,
    pub site: Site,
    /// The user's own languages come first, so that they win an extension.
    languages: Vec<Language>,
    sites: BTreeMap<String, SiteTable>,
    /// The user's file, from which the languages are made again for a site.
    user: Table,
}

/// The form of the built-in file and of the user's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    cache_mb: Option<u64>,
    /// Only checked here: languages are merged as tables, where a key can be absent.
    #[serde(default, rename = "languages")]
    _languages: BTreeMap<String, Language>,
    #[serde(default)]
    sites: BTreeMap<String, SiteTable>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SiteTable {
    compare: Option<String>,
    ignore_case: bool,
    allowances: Option<bool>,
    #[serde(rename = "languages")]
    _languages: BTreeMap<String, Language>,
}

impl Config {
    /// The built-in tables changed by `user`, the text of a config file.
    pub fn parse(user: &str) -> Result<Self> {
        // Checked alone, so that an error can point at its line.
        toml::from_str::<ConfigFile>(user)?;
        let user: Table = user.parse()?;
        let mut table: Table = BUILT_IN.parse()?;
        overlay(&mut table, user.clone());
        let all: ConfigFile = table.clone().try_into()?;
        for (name, site) in &all.sites {
            ensure!(
                site.compare.as_deref().is_none_or(|compare| COMPARISONS.contains(&compare)),
                "`compare` of the site `{name}` must be one of {}",
                COMPARISONS.join(", ")
            );
        }
        Ok(Self {
            cache_size: all.cache_mb.unwrap_or_default().saturating_mul(MB),
            site: Site::default(),
            languages: resolve(&table_at(&table, &["languages"]), &user)?,
            sites: all.sites,
            user,
        })
    }

    /// The same tables as one judge has them. What the user wrote wins over all that is built in.
    pub fn for_site(&self, name: &str) -> Result<Self> {
        let site = self.sites.get(name).with_context(|| {
            let names: Vec<_> = self.sites.keys().map(String::as_str).collect();
            format!("there is no site `{name}`; the sites are {}", names.join(", "))
        })?;
        let built_in: Table = BUILT_IN.parse()?;
        let overrides = ["sites", name, "languages"];
        let mut languages = table_at(&built_in, &["languages"]);
        overlay(&mut languages, table_at(&built_in, &overrides));
        overlay(&mut languages, table_at(&self.user, &["languages"]));
        if site.allowances == Some(false) {
            for language in languages.iter_mut().filter_map(|(_, keys)| keys.as_table_mut()) {
                language.remove("allowance");
            }
        }
        overlay(&mut languages, table_at(&self.user, &overrides));
        Ok(Self {
            cache_size: self.cache_size,
            site: Site { compare: site.compare.clone(), ignore_case: site.ignore_case },
            languages: resolve(&languages, &self.user)?,
            sites: self.sites.clone(),
            user: self.user.clone(),
        })
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        self.languages.iter().find(|language| language.name == name).with_context(|| {
            let names: Vec<_> = self.languages.iter().map(|l| l.name.as_str()).collect();
            format!("there is no language `{name}`; the languages are {}", names.join(", "))
        })
    }

    pub fn for_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?;
        let matches =
            |known: &String| extension.eq_ignore_ascii_case(known.trim_start_matches('.'));
        self.languages.iter().find(|language| language.extensions.iter().any(matches))
    }

    pub fn extensions(&self) -> Vec<&str> {
        self.languages.iter().flat_map(|l| &l.extensions).map(String::as_str).collect()
    }
}

/// The table that these keys lead to, or an empty one.
fn table_at(root: &Table, keys: &[&str]) -> Table {
    let found = keys.iter().try_fold(root, |table, key| table.get(*key)?.as_table());
    found.cloned().unwrap_or_default()
}

/// Each language with all of its keys. Those to which the user gave extensions come first.
fn resolve(table: &Table, user: &Table) -> Result<Vec<Language>> {
    let mut languages = Vec::new();
    for name in table.keys() {
        let mut language: Language = inherited(table, name, table.len())?.try_into()?;
        language.name = name.clone();
        ensure!(!language.run.is_empty(), "language `{name}` needs a `run` command");
        if language.file.is_empty() {
            let extension = language.extensions.first().unwrap_or(name);
            language.file = format!("Main.{}", extension.trim_start_matches('.'));
        }
        languages.push(language);
    }
    let claims = |name: &str| table_at(user, &["languages", name]).contains_key("extensions");
    languages.sort_by_key(|language| !claims(&language.name));
    Ok(languages)
}

fn overlay(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => overlay(inner, change),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}

/// A language's keys, laid over those of the one it is `like`.
fn inherited(languages: &Table, name: &str, depth_left: usize) -> Result<Table> {
    let Some(own) = languages.get(name).and_then(Value::as_table) else {
        bail!("`like` names `{name}`, which is not a language");
    };
    let Some(parent) = own.get("like").and_then(Value::as_str) else { return Ok(own.clone()) };
    ensure!(depth_left > 0, "`like` goes round in a circle through `{name}`");
    let mut table = inherited(languages, parent, depth_left - 1)?;
    table.remove("extensions");
    overlay(&mut table, own.clone());
    Ok(table)
}
