//! A researcher's glTF models. Only their meshes are taken: their cameras and lights would upset the scene's.

use bevy::{
    gltf::{Gltf, GltfAssetLabel, GltfMesh, GltfNode},
    prelude::*,
};

/// Stands in for a file's meshes until they have loaded, and then becomes them, as children of the same parent.
#[derive(Component)]
pub(crate) struct Import {
    pub file: Handle<Gltf>,
    pub place: Transform,
}

pub(crate) fn finish_imports(
    imports: Query<(Entity, &Import, &ChildOf)>,
    server: Res<AssetServer>,
    files: Res<Assets<Gltf>>,
    nodes: Res<Assets<GltfNode>>,
    meshes: Res<Assets<GltfMesh>>,
    mut commands: Commands,
) {
    for (entity, import, parent) in &imports {
        let (Some(file), Some(path)) = (files.get(&import.file), import.file.path()) else {
            if server.load_state(&import.file).is_failed() {
                // Bevy has logged which file, and why.
                commands.entity(entity).despawn();
            }
            continue;
        };
        let nested: Vec<_> =
            file.nodes.iter().filter_map(|node| nodes.get(node)).flat_map(|node| &node.children).collect();
        let roots = file.nodes.iter().filter(|node| !nested.contains(node));
        let mut left: Vec<_> = roots.map(|node| (node, import.place)).collect();
        while let Some((node, place)) = left.pop() {
            let Some(node) = nodes.get(node) else { continue };
            let place = place * node.transform;
            left.extend(node.children.iter().map(|child| (child, place)));
            for primitive in node.mesh.iter().filter_map(|mesh| meshes.get(mesh)).flat_map(|mesh| &mesh.primitives) {
                let own = primitive.material.as_ref().and_then(|material| Some(material.path()?.label()?.to_owned()));
                let label = own.unwrap_or_else(|| GltfAssetLabel::DefaultMaterial.to_string());
                let material = server.load::<StandardMaterial>(path.clone().with_label(format!("{label}/std")));
                commands.spawn((parent.clone(), Mesh3d(primitive.mesh.clone()), MeshMaterial3d(material), place));
            }
        }
        commands.entity(entity).despawn();
    }
}
