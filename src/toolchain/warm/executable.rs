//! Whether an executable can be stopped before any code of its own has run.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use elf::endian::AnyEndian;
use elf::{ElfStream, abi};

/// Their initialisers read no input, start no thread and keep no time.
const SYSTEM_LIBRARIES: [&str; 9] = [
    "libc.so.6",
    "libm.so.6",
    "libmvec.so.1",
    "libstdc++.so.6",
    "libgcc_s.so.1",
    "libpthread.so.0",
    "libdl.so.2",
    "librt.so.1",
    "ld-linux",
];

pub fn runs_nothing_before_start(path: &Path) -> bool {
    examine(path).unwrap_or(false)
}

fn open(path: &Path) -> Option<ElfStream<AnyEndian, File>> {
    ElfStream::open_stream(File::open(path).ok()?).ok()
}

fn examine(path: &Path) -> Option<bool> {
    let (mut file, own) = (open(path)?, open(Path::new("/proc/self/exe"))?.ehdr);
    // The loader preloads nothing into a program that gains privileges.
    let is_ordinary = path.metadata().ok()?.mode() & (libc::S_ISUID | libc::S_ISGID) == 0
        && (file.ehdr.class, file.ehdr.e_machine) == (own.class, own.e_machine);
    let entries: Vec<_> = file.dynamic().ok()??.iter().collect();
    let (symbols, names) = file.dynamic_symbol_table().ok()??;
    let name = |offset: u64| names.get(offset as usize).unwrap_or_default();
    let is_harmless = |entry: &elf::dynamic::Dyn| match entry.d_tag {
        abi::DT_NEEDED => SYSTEM_LIBRARIES.iter().any(|known| name(entry.d_val()).starts_with(known)),
        tag => tag != abi::DT_PREINIT_ARRAY,
    };
    let named = |wanted: &str| symbols.iter().find(|symbol| name(symbol.st_name.into()) == wanted);
    // The libraries would call a program's own allocator as they load.
    let has_own_allocator = named("malloc").is_some_and(|symbol| !symbol.is_undefined());
    Some(
        is_ordinary
            && named("__libc_start_main")?.is_undefined()
            && !has_own_allocator
            && entries.iter().all(is_harmless),
    )
}
