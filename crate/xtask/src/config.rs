//! The settings in `wasm-pack.toml`.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::Result;

const FILE: &str = "wasm-pack.toml";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Release => "release",
        }
    }
}

#[derive(Debug)]
pub struct Config {
    pub profile: Profile,
    pub crate_dir: PathBuf,
    pub target: String,
    pub out_dir: PathBuf,
    pub out_name: String,
    pub wasm_opt: Vec<String>,
    pub wasm_pack_version: String,
}

impl Config {
    /// One for each module.
    pub fn read(profile: Profile) -> Result<Vec<Self>> {
        Self::parse(&read_toml(FILE)?, profile)
    }

    fn parse(file: &Value, profile: Profile) -> Result<Vec<Self>> {
        let find = |key: &str| key.split('.').try_fold(file, |table, name| table.get(name));
        let owned = |value: &Value| value.as_str().map(str::to_owned);
        let string = |key: &str| find(key).and_then(owned).ok_or(format!("{FILE}: `{key}` must be a string"));
        let strings = |key: &str| {
            let list = find(key).and_then(|value| value.as_array()?.iter().map(owned).collect());
            list.ok_or(format!("{FILE}: `{key}` must be a list of strings"))
        };
        let module = |name: &String| {
            Ok(Self {
                profile,
                crate_dir: string(&format!("build.modules.{name}"))?.into(),
                target: string("build.target")?,
                out_dir: Path::new(&string("build.out-dir")?).join(name),
                out_name: name.clone(),
                wasm_opt: strings(&format!("profile.{}.wasm-opt", profile.name()))?,
                wasm_pack_version: string("tools.wasm-pack")?,
            })
        };
        let modules = find("build.modules").and_then(Value::as_table);
        modules.ok_or(format!("{FILE}: `build.modules` must be a table"))?.keys().map(module).collect()
    }

    /// The module that wasm-pack writes.
    pub fn wasm(&self) -> PathBuf {
        self.out_dir.join(format!("{}_bg.wasm", self.out_name))
    }
}

pub fn read_toml(path: impl AsRef<Path>) -> Result<Value> {
    let name = path.as_ref().display();
    let text = std::fs::read_to_string(&path).map_err(|error| format!("{name}: {error}"))?;
    Ok(text.parse::<Table>().map_err(|error| format!("{name}: {error}"))?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"
        build = { target = "web", out-dir = "out", modules.n = "c" }
        profile = { dev.wasm-opt = [], release.wasm-opt = ["-O2"] }
        tools.wasm-pack = "1.2.3"
    "#;

    fn parse(text: &str, profile: Profile) -> Result<Config> {
        Ok(Config::parse(&text.parse::<Table>()?.into(), profile)?.remove(0))
    }

    #[test]
    fn takes_the_flags_of_the_chosen_profile() -> Result {
        let release = parse(SAMPLE, Profile::Release)?;
        assert_eq!(release.wasm_opt, ["-O2"]);
        assert_eq!(release.wasm(), Path::new("out/n/n_bg.wasm"));
        assert!(parse(SAMPLE, Profile::Dev)?.wasm_opt.is_empty());
        Ok(())
    }

    #[test]
    fn names_a_setting_of_the_wrong_type() {
        let error =
            parse(&SAMPLE.replace(r#"["-O2"]"#, "[1]"), Profile::Release).err().map(|e| e.to_string());
        assert_eq!(
            error.as_deref(),
            Some("wasm-pack.toml: `profile.release.wasm-opt` must be a list of strings")
        );
    }
}
