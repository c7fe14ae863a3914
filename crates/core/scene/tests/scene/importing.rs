//! glTF rooms as Blender exports them, pictures, and the rays that meet them.

use std::fs;

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy_math::{Vec2, Vec3};
use serde_json::{Value, json};
use sightline_files::{Library, Link, Source, Spanned};
use sightline_scene::{Beam, Caster, Scene, Stimulus};
use sightline_tick::{Pose, Ray, Stage, Thing};
use tempfile::TempDir;

const FLAT: &[u8] = include_bytes!("blender/flat.glb");
const EYES: Vec3 = Vec3::new(0.0, 1.6, 1.5);
const BARE: &str =
    "room = { inside = { min = [-9, 0, -9], max = [9, 3, 9] }, start = { at = [2, 0, 0], yaw_deg = 90 } }\n";

/// With `flat.glb`, and pictures of 40 by 20 pixels.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("flat.glb"), FLAT).unwrap();
    image::RgbImage::new(40, 20).save(folder.path().join("wide.png")).unwrap();
    folder
}

fn load_in(folder: &TempDir, text: &str) -> Result<Scene, String> {
    let source = Source::in_folder("mine.toml", &format!("format = 'scene/1'\n{text}"), folder.path());
    let scene = Scene::load(&source, &Library::default()).map_err(|problems| problems.to_string())?;
    scene.check_areas().map(|()| scene).map_err(|problems| problems.to_string())
}

fn name_at(scene: &Scene, things: &[Thing], from: Vec3, to: Vec3) -> String {
    scene.surfaces().meet_among(things, &[], &Ray::through(from, to)).map_or("", |(_, object)| object.name()).into()
}

/// A point as Blender has it, over the floor.
fn blender(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, z, -y)
}

/// A file with some triangles, in one mesh.
fn triangles(corners: &[[f32; 3]], more: Value) -> String {
    let data = Vec::from_iter(corners.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    let mut file = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": data.len(), "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(&data)) }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "accessors": [{ "bufferView": 0, "count": corners.len(), "componentType": 5126, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
    });
    file.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    file.to_string()
}

fn level(low: [f32; 2], high: [f32; 2], y: f32) -> [[f32; 3]; 6] {
    let ([left, far], [right, near]) = (low, high);
    [[left, far], [left, near], [right, near], [left, far], [right, near], [right, far]].map(|[x, z]| [x, y, z])
}

#[test]
fn a_room_from_blender_has_its_floor_start_light_and_named_objects() {
    let folder = folder();
    let scene = Scene::load(&Source::open(&folder.path().join("flat.glb")).unwrap(), &Library::default()).unwrap();
    let room = scene.room();
    assert_eq!(room.start, Pose::upright(blender(0.0, -1.5, 0.0), 0.0));
    assert!(room.inside.max.abs_diff_eq(Vec3::new(3.0, 2.8, 3.5), 0.01), "{:?}", room.inside);
    let is_free = |x, y: f32| room.is_free(Vec2::new(x, -y));
    assert_eq!(
        [is_free(-1.5, 0.3), is_free(0.0, 1.6), is_free(0.0, 0.3), is_free(1.5, 2.7), is_free(2.9, 0.0)],
        [true, true, false, false, false]
    );
    let [light] = scene.lights() else { panic!("{:?}", scene.lights()) };
    assert!(matches!(light.beam, Beam::Point { at, .. } if at.abs_diff_eq(blender(0.0, 1.0, 2.3), 0.01)));
    assert!((2400.0..2700.0).contains(&light.lux), "{}", light.lux);

    let sights = [
        (blender(-1.2, 3.48, 1.7), "Painting"),
        (blender(0.3, 0.1, 0.8), "Mug"),
        (blender(1.5, 2.5, 0.3), "Seat"),
        // Only its shape key makes it this high. It is mirrored, and its back is not drawn.
        (blender(0.0, 2.6, 1.72), "Büste"),
        (blender(-2.0, 2.0, 0.5), "Plant"),
        (blender(0.0, -3.0, 1.6), "Walls"),
        // Through the glass.
        (blender(-0.4, 0.3, 1.0), "Walls"),
    ];
    assert_eq!(sights.map(|(at, _)| name_at(&scene, &[], EYES, at)), sights.map(|(_, name)| name));
    let (point, _) = scene.surfaces().meet_among(&[], &[], &Ray::through(EYES, blender(0.0, 2.6, 1.4))).unwrap();
    assert!((point.z + 2.4).abs() < 0.03, "it meets the mirrored object's near side, and not {point}");
}

#[test]
fn objects_are_grouped_removed_and_made_graspable_by_name() {
    let text =
        "graspable = ['mug', 'sofa']\nroom.gltf = 'flat.glb'\nprops.Painting = {}\n[areas]\ndesk = ['TABLE', 'Leg*']";
    let scene = load_in(&folder(), text).unwrap();
    assert_eq!(Vec::from_iter(scene.surfaces().areas().map(|area| area.0)), ["Büste", "Plant", "Walls", "desk"]);
    assert!(scene.surfaces().areas().last().unwrap().1.1.abs_diff_eq(blender(0.7, -0.15, 0.745), 0.001));
    let [mug, sofa] = scene.graspable() else { panic!("{:?}", scene.graspable()) };
    assert!(mug.pose.position.abs_diff_eq(blender(0.3, 0.1, 0.795), 0.01) && &*sofa.model == "prop:Sofa");
    let sights = [blender(0.3, 0.1, 0.8), blender(0.6, -0.05, 0.3), blender(1.5, 3.3, 0.9), blender(-1.2, 3.48, 1.7)];
    assert_eq!(sights.map(|at| name_at(&scene, &[], EYES, at)), ["Mug", "desk", "Sofa", "Walls"]);
    let moved = [Thing { pose: Pose::upright(EYES - Vec3::Z, 0.0), ..mug.clone() }];
    assert_eq!([sights[0], EYES - Vec3::Z].map(|at| name_at(&scene, &moved, EYES, at)), ["desk", "Mug"]);

    for (text, told) in
        [("graspable = ['Mugg']", "Did you mean `Mug`?"), ("areas.a = ['Chair*']", "is called `Chair*`")]
    {
        let problems = load_in(&folder(), &format!("{text}\nroom.gltf = 'flat.glb'")).unwrap_err();
        assert!(problems.contains("mine.toml:2") && problems.contains(told), "{problems}");
    }
}

#[test]
fn a_prop_is_one_area_and_leaves_the_others_their_names() {
    let text = "models.flat = { gltf = 'flat.glb', scale = 0.1 }\nprops.doll_house.parts = [{ model = 'flat', at = [0, 1, -2] }]\n\
                props.wall.parts = [{ span = [[-9, 0, -4], [9, 3, -3]], material = 'glove' }]";
    let scene = load_in(&folder(), &[BARE, text].concat()).unwrap();
    assert_eq!([1.2, 2.0].map(|y| name_at(&scene, &[], EYES, Vec3::new(0.0, y, -2.0))), ["doll_house", "wall"]);
}

#[test]
fn a_room_that_a_task_names_stands_round_the_start_and_hides_the_scene() {
    let (folder, library) = (folder(), Library::default());
    let text = format!(
        "format = 'scene/1'\n{BARE}props.screen.parts = [{{ box = [0.1, 9, 9], at = [1, 0, 0], material = 'glove' }}]"
    );
    let source = Source::in_folder("mine.toml", &text, folder.path());
    Stimulus::Room.add(&Spanned::new(0..0, "flat.glb".into()), &source, &library).unwrap();
    let scene = Scene::shared(&source, &library).unwrap();
    let (start, room) = (scene.room().start, scene.room_of("flat.glb").unwrap());
    let seen =
        |things: &[Thing]| name_at(&scene, things, start.point(Vec3::Y * 1.6), start.point(blender(0.3, 1.6, 0.8)));
    assert_eq!([seen(&[]), seen(&[Thing::new(1, "flat.glb".into(), Pose::default())])], ["screen", "Mug"]);
    assert_eq!(
        (room.start, room.is_free(Vec2::new(2.0, 0.0)), room.is_free(Vec2::new(0.2, 0.0))),
        (start, true, false)
    );
    assert!(
        matches!(scene.lights_of("flat.glb")[0].beam, Beam::Point { at, .. } if at.abs_diff_eq(Vec3::new(-0.5, 2.3, 0.0), 0.01))
    );
}

#[test]
fn the_floor_is_the_top_of_the_lowest_slab_and_a_hole_in_it_is_not_walked_on() {
    let folder = folder();
    let slabs = [-2.2, -2.0, 1.0].map(|y| [level([1.0, -3.0], [5.0, 3.0], y), level([-5.0, -3.0], [-0.5, 3.0], y)]);
    let table = level([1.0, -3.0], [2.0, 3.0], -1.25);
    fs::write(
        folder.path().join("a.gltf"),
        triangles(&[slabs.as_flattened().as_flattened(), &table].concat(), Value::Null),
    )
    .unwrap();
    let scene = load_in(&folder, "room.gltf = 'a.gltf'").unwrap();
    let room = scene.room();
    assert!(room.start.position.abs_diff_eq(Vec3::new(-1.1, 0.0, 0.0), 0.11), "{:?}", room.start);
    assert_eq!([-2.0, 0.2, 1.5, 3.0].map(|x| room.is_free(Vec2::new(x, 0.0))), [true, false, false, true]);
    assert!(
        (room.cast(&Ray::through(Vec3::new(1.5, 1.75, 0.0), Vec3::X * 1.5)) - 1.0).abs() < 0.01,
        "the table is 0.75 m high"
    );
}

#[test]
fn what_cannot_be_drawn_is_refused_with_a_remedy_but_a_recording_of_it_still_opens() {
    let (folder, floor) = (folder(), level([-2.0; 2], [2.0; 2], 0.0));
    let required = |name: &str| triangles(&floor, json!({ "extensionsRequired": [name] }));
    let cases = [
        (required("KHR_draco_mesh_compression"), "untick Data > Compression"),
        (required("KHR_mesh_quantization"), "KHR_mesh_quantization"),
        (required("EXT_texture_webp"), "Images to Automatic"),
        (required("VENDOR_magic"), "needs the extension VENDOR_magic"),
        (triangles(&floor, json!({ "extensionsUsed": ["EXT_mesh_gpu_instancing"] })), "untick Data > Scene Graph"),
        (
            triangles(&floor, json!({ "nodes": [{ "mesh": 0, "children": [0] }], "scenes": [{ "nodes": [0] }] })),
            "two parents",
        ),
        (triangles(&floor, json!({ "nodes": [{ "mesh": 4 }] })), "is damaged"),
        (triangles(&floor, json!({ "bufferViews": [{ "buffer": 0, "byteLength": 8 }] })), "is damaged"),
        (triangles(&[[f32::NAN; 3]; 3], Value::Null), "has no position"),
        (triangles(&floor, json!({ "nodes": [] })), "has no faces"),
    ];
    let text = format!("{BARE}props.a.gltf = 'a.gltf'");
    for (file, told) in cases {
        fs::write(folder.path().join("a.gltf"), &file).unwrap();
        let problems = load_in(&folder, &text).unwrap_err();
        assert!(problems.contains("mine.toml:3: a.gltf") && problems.contains(told), "{problems}");
        let link = Link { by: "mine.toml".into(), kind: "glTF".into(), name: "a.gltf".into() };
        let (source, library) = (
            Source::new("mine.toml", &format!("format = 'scene/1'\n{text}")),
            Library::recorded([(link, Source::new("a", &file))]),
        );
        assert_eq!(Scene::load(&source, &library).unwrap().props().triangles(), 0);
    }
    fs::write(folder.path().join("a.gltf"), triangles(&level([0.0; 2], [0.3; 2], 0.0), Value::Null)).unwrap();
    assert!(load_in(&folder, "room.gltf = 'a.gltf'").unwrap_err().contains("no floor with space to stand on"));
}

#[test]
fn a_damaged_file_is_refused_or_read_and_never_ends_the_program() {
    let (folder, mut state, mut refused) = (folder(), 1_u64, 0);
    let json_bytes = u32::from_le_bytes(FLAT[12..16].try_into().unwrap()) as usize;
    let digits = Vec::from_iter((20..20 + json_bytes).filter(|&at| FLAT[at].is_ascii_digit()));
    for _ in 0..150 {
        let mut file = FLAT.to_vec();
        for _ in 0..3 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            file[digits[(state >> 33) as usize % digits.len()]] = b'1' + (state >> 20) as u8 % 9;
        }
        fs::write(folder.path().join("flat.glb"), file).unwrap();
        refused +=
            usize::from(load_in(&folder, "room.gltf = 'flat.glb'").inspect(|scene| _ = scene.surfaces()).is_err());
    }
    assert!((10..140).contains(&refused), "{refused}");
}

#[test]
fn pictures_and_panoramas_are_cut_into_their_areas() {
    let text = "[models]\nflat = { picture = 'wide.png', areas = { left = [0, 0, 0.5, 1], eye = [0.1, 0.1, 0.2, 0.3] } }\n\
                round = { panorama = 'wide.png', areas = { right = [0.7, 0.4, 0.8, 0.6], behind = [0.95, 0, 0.05, 1] } }";
    let scene = load_in(&folder(), &[BARE, text].concat()).unwrap();
    let shown = |model: &str| [Thing::new(1, model.into(), Pose::default())];
    let on_picture =
        |[x, y]: [f32; 2]| name_at(&scene, &shown("flat"), Vec3::Z, Vec3::new(x - 0.5, (0.5 - y) / 2.0, 0.0));
    assert_eq!([[0.15, 0.2], [0.15, 0.35], [0.51, 0.2], [0.5, 1.02]].map(on_picture), ["eye", "left", "flat", ""]);
    let start = scene.room().start;
    let around =
        |way: Vec3| name_at(&scene, &shown("round"), start.point(Vec3::Y * 1.6), start.point(Vec3::Y * 1.6 + way));
    assert_eq!(
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::ONE.with_z(0.0)].map(around),
        ["right", "round", "behind", "round"]
    );

    let folder = folder();
    image::RgbImage::new(30, 20).save(folder.path().join("photo.png")).unwrap();
    let faults = [
        ("a = { picture = 'wide.png', areas.b = [10, 5, 20, 15] }", "divided by the width"),
        ("a.panorama = 'photo.png'", "has 30 by 20 pixels, and so is no 360° photo"),
        ("a.picture = 'flat.glb'", "Save it as a JPEG or PNG file"),
    ];
    for (model, told) in faults {
        assert!(load_in(&folder, &format!("{BARE}[models]\n{model}")).unwrap_err().contains(told), "{model}");
    }
}

#[test]
fn a_caster_meets_what_the_surfaces_do_while_things_come_go_move_and_stretch() {
    let scene = load_in(&folder(), "graspable = ['mug', 'sofa']\nroom.gltf = 'flat.glb'").unwrap();
    let (mut caster, mut stage, mut seed) = (Caster::new(scene.surfaces().clone()), Stage::default(), 1_u32);
    let mut share = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as f32 / (1 << 24) as f32
    };
    let (models, mut things_met) = (["prop:Mug", "prop:Sofa", "prop:Sofa|#ff0000|red", "unknown", Thing::BLANK], 0);
    for id in 0..2000 {
        let [at, scale] = [(); 2].map(|()| Vec3::new(share(), share(), share()) * 2.0);
        let model = models[(share() * 4.2) as usize];
        let thing = Thing { scale, ..Thing::new(id, model.into(), Pose::facing(at, scale - 1.0)) };
        stage.things.insert((share() * stage.things.len() as f32) as usize, thing);
        stage.things.retain(|_| share() > 0.2);
        for _ in 0..10 {
            let ray = Ray::through(EYES, Vec3::new(share(), share(), share()) * 2.0);
            let met = scene.surfaces().meet(&stage, &ray);
            things_met += usize::from(met.is_some_and(|(_, object)| object.name() == "red"));
            assert_eq!(caster.meet(&stage, &ray), met);
        }
    }
    assert!(things_met > 1000, "{things_met}");
}
