//! Python's standard library.

use super::lists::is_listed;

/// py-spy gives a file's path from the folder that it was imported from. Names that programs often take
/// for a file of their own are left out.
const MODULES: &str = "_* abc argparse ast asyncio base64 bisect bz2 calendar codecs collections concurrent \
    configparser contextlib copy copyreg csv ctypes dataclasses datetime decimal difflib dis email encodings enum \
    fnmatch fractions functools genericpath gettext glob gzip hashlib heapq hmac html http importlib inspect \
    ipaddress json linecache locale logging lzma multiprocessing ntpath numbers os pathlib pickle pkgutil posixpath \
    pprint queue random re runpy selectors shlex shutil socket socketserver sqlite3 sre_* ssl statistics string \
    subprocess tarfile tempfile textwrap threading tokenize tomllib traceback typing unittest urllib uuid warnings \
    weakref xml zipfile zipimport";

pub fn is_standard(path: &str) -> bool {
    if path.starts_with("<frozen ") || path == "<string>" {
        return true;
    }
    let Some(module) = path.strip_suffix(".py") else { return false };
    let top = module.split('/').next().unwrap_or_default();
    ["/lib/python", "/lib64/python", "\\Lib\\"].iter().any(|folder| path.contains(folder))
        || !top.starts_with("__") && is_listed(MODULES, top)
}

/// py-spy writes a frame as `load (shop/cart.py:12)`.
pub fn file_in(name: &str) -> &str {
    let place = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).map_or("", |(_, place)| place);
    let file = place.rsplit_once(':').map_or(place, |(file, _)| file);
    if file.ends_with(".py") || file.starts_with('<') { file } else { "" }
}
