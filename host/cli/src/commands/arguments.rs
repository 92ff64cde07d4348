//! The command line.

use crate::build::Language;
use clap::{Args, Parser, Subcommand, builder::Styles, builder::styling::AnsiColor};
use std::{ffi::OsString, path::PathBuf};

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

fn examples(lines: &[&str]) -> String {
    let style = STYLES.get_header();
    format!("{style}Examples:{style:#}\n  {}", lines.join("\n  "))
}

/// Build Terraform and OpenTofu providers as WebAssembly components, and stand in front of native ones
#[derive(Parser)]
#[command(name = "tfwasm", version, styles = STYLES)]
#[command(after_help = examples(&["tfwasm new notes", "tfwasm run notes -- terraform apply", "tfwasm help install"]))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print no progress
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Project {
    /// The folder that holds tfwasm.toml
    #[arg(default_value = ".")]
    pub dir: PathBuf,
}

#[derive(Args)]
pub struct Served {
    /// Folders that each hold a tfwasm.toml
    #[arg(value_name = "DIR", default_value = ".")]
    pub dirs: Vec<PathBuf>,
    /// Log each request as it happens, and give a panic or trap its stack trace
    #[arg(long)]
    pub debug: bool,
}

#[derive(Args)]
pub struct Hosts {
    /// Package for every platform in this folder, which holds OS_ARCH/tfwasm-host for each
    #[arg(long = "hosts", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Also package for the platform of this tfwasm-host executable, which must be of the same release; repeatable
    #[arg(long = "host", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a provider or a modifier
    #[command(after_help = examples(&["tfwasm new notes", "tfwasm new notes --lang python", "tfwasm new --modifier no-empty-tags"]))]
    New {
        /// The folder to create, whose last part names the project
        name: PathBuf,
        /// The language to write it in
        #[arg(long, default_value = "rust")]
        lang: Language,
        /// Start a plan modifier, with a small provider to try it on
        #[arg(long)]
        modifier: bool,
    },
    /// Replace a project's copy of the SDK with the one in this executable
    #[command(after_help = examples(&["tfwasm vendor", "tfwasm vendor path/to/notes"]))]
    Vendor(Project),
    /// Build the components and check their schemas
    #[command(after_help = examples(&["tfwasm build", "tfwasm build path/to/notes"]))]
    Build(Project),
    /// Build, then install as an unpacked filesystem mirror
    #[command(after_help = examples(&["tfwasm install", "tfwasm install notes --mirror infra/terraform.d/plugins"]))]
    Install {
        #[command(flatten)]
        project: Project,
        /// The root of the mirror [default: a folder where both clients look, such as ~/.terraform.d/plugins]
        #[arg(long, value_name = "PATH")]
        mirror: Option<PathBuf>,
    },
    /// Write a tfwasm.toml that stands in front of the providers in a lock file
    #[command(after_help = examples(&["tfwasm adopt", "tfwasm adopt infra"]))]
    Adopt {
        /// The folder that holds .terraform.lock.hcl
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Serve providers from one process for one command
    #[command(after_help = examples(&["tfwasm run -- terraform plan", "tfwasm run --debug -- terraform apply", "tfwasm run notes dns -- tofu -chdir=infra apply"]))]
    Run {
        #[command(flatten)]
        served: Served,
        /// Afterwards, list each resource type and attribute that each modifier acted on
        #[arg(long)]
        explain: bool,
        /// The command, whose exit status becomes that of tfwasm
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Try the modifiers on a plan's JSON, with no client or credentials; fail if one denies
    #[command(after_help = examples(&["tfwasm try plan.json", "terraform show -json saved.tfplan | tfwasm try - rules"]))]
    Try {
        /// What `terraform show -json` printed for a saved plan, or - for stdin
        plan: PathBuf,
        #[command(flatten)]
        project: Project,
    },
    /// Serve providers until stopped, and print TF_REATTACH_PROVIDERS
    #[command(after_help = examples(&["tfwasm serve notes dns", "tfwasm serve --watch"]))]
    Serve {
        #[command(flatten)]
        served: Served,
        /// Rebuild when a source changes, and keep the last good build if that fails
        #[arg(long)]
        watch: bool,
    },
    /// Show the schema, or what has changed in it
    #[command(after_help = examples(&[
        "tfwasm schema --type notes_note",
        "tfwasm schema --json > 1.0.0.json",
        "tfwasm schema --compare 1.0.0.json",
    ]))]
    Schema {
        #[command(flatten)]
        project: Project,
        /// Print what `terraform providers schema -json` would
        #[arg(long)]
        json: bool,
        /// Show only the type or function of this name
        #[arg(long = "type", value_name = "NAME")]
        name: Option<String>,
        /// List the changes since this output of --json that would break configurations or state; fail if any
        #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "name"])]
        compare: Option<PathBuf>,
    },
    /// Write Registry documentation
    #[command(after_help = examples(&["tfwasm docs", "tfwasm docs --check"]))]
    Docs {
        #[command(flatten)]
        project: Project,
        /// Where the pages go [default: DIR/docs]
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
        /// Write nothing, and fail if a page is stale
        #[arg(long)]
        check: bool,
    },
    /// Show what a component offers and what access it asks for
    #[command(after_help = examples(&["tfwasm inspect downloaded.wasm", "tfwasm inspect notes"]))]
    Inspect {
        /// A .wasm file, a stock rule, a folder that holds tfwasm.toml, a crate or a script. The last two are built, which runs their code
        #[arg(value_name = "FILE_OR_DIR", default_value = ".")]
        path: PathBuf,
    },
    /// Write a Registry release
    #[command(after_help = examples(&["tfwasm package --sign release@example.com", "tfwasm package --hosts path/to/hosts"]))]
    Package {
        #[command(flatten)]
        project: Project,
        /// Where the files go [default: DIR/dist]
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
        #[command(flatten)]
        hosts: Hosts,
        /// Sign SHA256SUMS with this RSA or DSA key of GPG: a fingerprint or an e-mail address
        #[arg(long, value_name = "KEY")]
        sign: Option<String>,
    },
    /// Print the JSON Schema of tfwasm.toml, for editors
    #[command(after_help = examples(&["tfwasm manifest-schema > tfwasm.schema.json"]))]
    ManifestSchema,
    /// Print the JSON Schema of what a component's `describe` returns, for authors of SDKs
    #[command(after_help = examples(&["tfwasm describe-schema > describe.schema.json"]))]
    DescribeSchema,
    /// Print a completion script for a shell
    #[command(after_help = examples(&["source <(tfwasm completions bash)", "tfwasm completions fish | source"]))]
    Completions { shell: clap_complete::Shell },
}
