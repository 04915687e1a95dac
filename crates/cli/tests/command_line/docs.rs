use std::io::Write;

use super::*;

/// Runs the preprocessor on one chapter, as mdBook does.
fn preprocess(markdown: &str) -> Result<String, String> {
    let chapter =
        serde_json::json!({ "Chapter": { "path": "guide/sets.md", "content": markdown, "sub_items": [] } });
    let project = Project::new(&[]);
    let mut command = project.command("mdbook");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "{}", serde_json::json!([{}, { "items": [chapter] }])).unwrap();
    let output = child.wait_with_output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr).unwrap());
    }
    let book: Json = serde_json::from_slice(&output.stdout).unwrap();
    Ok(book["items"][0]["Chapter"]["content"].as_str().unwrap().to_owned())
}

#[test]
fn mdbook_turns_marked_blocks_into_embeds() {
    let plain = "````markdown\n```hcl planscope\n```\n````\n\n```hcl\nnot run\n```\n";
    assert_eq!(preprocess(plain).unwrap(), plain);
    let converted = preprocess(
        "Text\n\n```hcl planscope view=editor\nlocals { a = \"</pre>\" }\n\n# --- step=2\n```\nMore\n",
    );
    assert_eq!(
        converted.unwrap(),
        "Text\n\n<div><planscope-embed view=\"editor\"><pre><code class=\"nohighlight\">locals { a = &quot;&lt;/pre&gt;&quot; \
         }&#10;&#10;</code></pre><pre data-step=\"2\"><code class=\"nohighlight\"></code></pre></planscope-embed></div>\n\nMore\n\n\n\
         <script defer src=\"../planscope/planscope-embed.js\"></script>\n"
    );
}

#[test]
fn mdbook_fails_when_an_example_has_another_outcome() {
    let block = |words: &str| preprocess(&format!("# Title\n\n```hcl planscope {words}\n{}```\n", TYPO.1));
    assert!(block("expect=validate-fails shows=\"Unsupported argument\"").is_ok());
    for (words, message) in [
        ("", "guide/sets.md:3 is wrong: it says expect=passes, but the outcome is validate-fails"),
        ("expect=validate-fails shows=Cycle", "no longer shows \"Cycle\""),
        ("expcet=passes", "expcet is not one of"),
    ] {
        let error = block(words).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bundle_keeps_only_the_packs_in_use() {
    let project = Project::new(&[
        ("dist/embed/planscope-embed.js", ""),
        ("dist/embed/packs/random-3.9.0.pack-1.gzip.js", ""),
        ("dist/embed/packs/aws-6.46.0.pack-2.gzip.js", ""),
        (
            "site/a/b.html",
            "<PLANSCOPE-EMBED><pre>resource &quot;random_pet&quot; \"a\" {}</pre></planscope-embed>",
        ),
        ("plain.html", "<p>None</p>"),
    ]);
    project.check("bundle site --out site/planscope", 0, "with random-3.9.0.pack.", "");
    let packs = fs::read_dir(project.0.path().join("site/planscope/packs")).unwrap();
    assert_eq!(
        packs.map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(),
        ["random-3.9.0.pack-1.gzip.js"]
    );
    project.check("bundle plain.html --out out", 1, "", "no <planscope-embed>");
    project.check("bundle site --out dist/embed", 1, "", "choose another folder");
    project.check("bundle site --out out --from site", 1, "", "cannot find planscope-embed.js");
}
