//! The author's own pages in `templates`, with the paths, fields and functions of tfplugindocs.

use super::{
    examples::{IMPORT_BY_ID, IMPORT_BY_IDENTITY, IMPORT_COMMAND},
    function, import,
    layout::GUIDES,
    markdown,
    page::Page,
};
use crate::{build::Built, files, manifest::Address, schema};
use anyhow::{Context, Result};
use gotmpl::{MissingKey, Template, TemplateError, ToValue, Value};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use tfwasm_wit::schema::{Definition, Kind};

const FOLDER: &str = "templates";

/// A file with this extension is a Go template. One without it is taken as it is.
const EXTENSION: &str = "tmpl";

type Fields = BTreeMap<&'static str, Value>;

pub struct Templates<'a> {
    project: &'a Path,
    address: &'a Address,
}

impl<'a> Templates<'a> {
    pub fn of(built: &'a Built) -> Result<Self> {
        Ok(Self {
            project: built.manifest.folder(),
            address: &built.manifest.release()?.address,
        })
    }

    /// Renders the page's own template, or else the one for its kind. None if there is neither.
    pub fn render_page(&self, page: &Page) -> Result<Option<String>> {
        let for_its_kind = PathBuf::from(format!("{}.md", page.section.folder));
        let Some(file) = self.find(&page.path).or_else(|| self.find(&for_its_kind)) else {
            return Ok(None);
        };
        let mut fields = self.provider_fields();
        fields.extend(page_fields(page)?);
        self.render(&file, &fields).map(Some)
    }

    /// The path under `docs` and the text of each guide.
    pub fn render_guides(&self) -> Result<Vec<(PathBuf, String)>> {
        let mut guides = Vec::new();
        for file in files::directly_in(&self.project.join(FOLDER).join(GUIDES)) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let name = name.strip_suffix(".tmpl").unwrap_or(&name);
            if name.ends_with(".md") {
                let text = self.render(&file, &self.provider_fields())?;
                guides.push((Path::new(GUIDES).join(name), text));
            }
        }
        Ok(guides)
    }

    fn find(&self, page: &Path) -> Option<PathBuf> {
        let fixed = self.project.join(FOLDER).join(page);
        let template = fixed.with_added_extension(EXTENSION);
        [template, fixed].into_iter().find(|file| file.is_file())
    }

    fn provider_fields(&self) -> Fields {
        Fields::from([
            ("ProviderName", self.address.file_stem().into()),
            ("ProviderShortName", self.address.name.to_value()),
            ("RenderedProviderName", self.address.file_stem().into()),
        ])
    }

    fn render(&self, file: &Path, fields: &Fields) -> Result<String> {
        let text = files::read_text(file)?;
        if file
            .extension()
            .is_none_or(|extension| extension != EXTENSION)
        {
            return Ok(text);
        }
        with_functions(Template::new(""), self.project)
            .missing_key(MissingKey::Error)
            .parse(&text)
            .and_then(|template| template.execute_to_string(&fields.to_value()))
            .with_context(|| format!("cannot render {}", file.display()))
    }
}

fn page_fields(page: &Page) -> Result<Fields> {
    let definition = page.definition;
    let usage: Vec<_> = page
        .examples
        .usage()
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    let mut fields = Fields::from([
        ("Name", definition.name.as_str().into()),
        ("Type", page.section.title.into()),
        ("Description", page.description().into()),
        ("SchemaMarkdown", page.schema().into()),
        ("HasExample", Value::Bool(!usage.is_empty())),
        ("HasExamples", Value::Bool(!usage.is_empty())),
        (
            "ExampleFile",
            usage.first().map_or("", String::as_str).into(),
        ),
        ("ExampleFiles", usage.to_value()),
    ]);
    for (has_file, file, name) in [
        ("HasImport", "ImportFile", IMPORT_COMMAND),
        ("HasImportIDConfig", "ImportIDConfigFile", IMPORT_BY_ID),
        (
            "HasImportIdentityConfig",
            "ImportIdentityConfigFile",
            IMPORT_BY_IDENTITY,
        ),
    ] {
        let path = page.examples.find(name);
        fields.insert(has_file, Value::Bool(path.is_some()));
        fields.insert(file, path.unwrap_or_default().display().to_string().into());
    }
    let identity = definition
        .identity
        .as_ref()
        .map(import::identity_attributes);
    fields.insert(
        "IdentitySchemaMarkdown",
        identity.unwrap_or_default().into(),
    );
    match definition.kind {
        Kind::Provider => fields.extend([("AccessMarkdown", page.access().into())]),
        Kind::Resource => fields.extend([("ImportMarkdown", page.import()?.into())]),
        Kind::Function => fields.extend(function_fields(definition, &page.description())),
        _ => {}
    }
    Ok(fields)
}

fn function_fields(function: &Definition, description: &str) -> Fields {
    let mut arguments = function::arguments(function);
    let has_variadic = schema::parameters(function).any(|parameter| parameter.variadic);
    let variadic = if has_variadic { arguments.pop() } else { None };
    let summary = description.split("\n\n").next().unwrap_or_default();
    Fields::from([
        ("Summary", summary.into()),
        (
            "FunctionSignatureMarkdown",
            function::signature(function).into(),
        ),
        ("FunctionArgumentsMarkdown", arguments.join("\n").into()),
        ("HasVariadic", Value::Bool(has_variadic)),
        (
            "FunctionVariadicArgumentMarkdown",
            variadic.unwrap_or_default().into(),
        ),
    ])
}

fn with_functions(template: Template, project: &Path) -> Template {
    let for_codefile = project.to_owned();
    let for_tffile = project.to_owned();
    template
        .func("codefile", move |arguments| {
            let [language, path] = strings(arguments)?;
            code_file(language, &for_codefile.join(path))
        })
        .func("tffile", move |arguments| {
            let [path] = strings(arguments)?;
            code_file("terraform", &for_tffile.join(path))
        })
        .func("prefixlines", |arguments| {
            let [prefix, text] = strings(arguments)?;
            let lines: Vec<_> = text
                .split('\n')
                .map(|line| format!("{prefix}{line}"))
                .collect();
            Ok(lines.join("\n").into())
        })
        .func("split", |arguments| {
            let [text, separator] = strings(arguments)?;
            Ok(Vec::from_iter(text.split(separator)).to_value())
        })
        .func("lower", of_one_string(str::to_lowercase))
        .func("upper", of_one_string(str::to_uppercase))
        .func("title", of_one_string(title_case))
        .func("trimspace", of_one_string(|text| text.trim().into()))
        .func("plainmarkdown", of_one_string(markdown::words))
}

fn of_one_string(function: fn(&str) -> String) -> impl Fn(&[Value]) -> gotmpl::Result<Value> {
    move |arguments| {
        let [text] = strings(arguments)?;
        Ok(function(text).into())
    }
}

fn strings<const COUNT: usize>(arguments: &[Value]) -> gotmpl::Result<[&str; COUNT]> {
    let strings: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
    strings
        .and_then(|strings| strings.try_into().ok())
        .ok_or_else(|| TemplateError::Exec(format!("the function takes {COUNT} string(s)")))
}

fn code_file(language: &str, path: &Path) -> gotmpl::Result<Value> {
    match files::read_text(path) {
        Ok(text) => Ok(markdown::code_block(language, text.trim()).into()),
        Err(error) => Err(TemplateError::Exec(format!("{error:#}"))),
    }
}

fn title_case(text: &str) -> String {
    let mut title = String::new();
    for word in text.split_inclusive([' ', '\n', '-']) {
        let mut characters = word.chars();
        if let Some(first) = characters.next() {
            title.extend(first.to_uppercase());
        }
        title += &characters.as_str().to_lowercase();
    }
    title
}
