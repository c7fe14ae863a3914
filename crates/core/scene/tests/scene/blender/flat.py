"""Makes flat.glb with Blender 4.5: blender --background --python flat.py

The floor is at a height of 0.3 m, and the walls are a cube whose faces point outwards, as a newcomer's are.
"""

import math
import os

import bpy

Z = 0.3
bpy.ops.wm.read_factory_settings(use_empty=True)


def material(name, rgb, **inputs):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    for key, value in {"Base_Color": (*rgb, 1), "Roughness": 0.8, **inputs}.items():
        made.node_tree.nodes["Principled BSDF"].inputs[key.replace("_", " ")].default_value = value
    return made


def named(name, look=None, parent=None):
    made = bpy.context.object
    made.name, made.parent = name, parent
    if look:
        made.data.materials.append(look)
    return made


def box(name, at, size, look, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(at[0], at[1], at[2] + Z))
    named(name, look, parent).scale = size


wood, blue, canvas = (
    material("wood", (0.35, 0.18, 0.07)),
    material("blue", (0.05, 0.12, 0.4)),
    material("grid", (1, 1, 1)),
)
texture = canvas.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = bpy.data.images.new("grid", 64, 64)
texture.image.generated_type = "COLOR_GRID"
canvas.node_tree.links.new(texture.outputs[0], canvas.node_tree.nodes["Principled BSDF"].inputs["Base Color"])

box("Walls", (0, 0, 1.4), (6, 7, 2.8), material("wall", (0.7, 0.68, 0.62)))
bpy.ops.mesh.primitive_plane_add(size=1.2, location=(-1.2, 3.48, 1.7 + Z), rotation=(math.pi / 2, 0, 0))
named("Painting", canvas)
bpy.ops.object.empty_add()
sofa = named("Sofa")
box("Seat", (1.5, 2.9, 0.25), (2, 0.9, 0.5), blue, sofa)
box("Back", (1.5, 3.3, 0.6), (2, 0.2, 0.7), blue, sofa)
box("Table", (0, 0.3, 0.72), (1.4, 0.9, 0.05), wood)
for x in (-0.6, 0.6):
    for y in (-0.05, 0.65):
        box("Leg", (x, y, 0.35), (0.06, 0.06, 0.7), wood)
bpy.ops.mesh.primitive_cylinder_add(radius=0.045, depth=0.1, location=(0.3, 0.1, 0.795 + Z))
named("Mug", material("red", (0.7, 0.03, 0.02)))
box("Glass", (-0.4, 0.3, 0.95), (0.3, 0.02, 0.4), material("glass", (1, 1, 1), Transmission_Weight=1))

# Mirrored, and twice as high by a shape key.
bpy.ops.mesh.primitive_ico_sphere_add(radius=0.2, location=(0, 2.6, 1.4 + Z))
bust = named("Büste", material("gold", (0.9, 0.6, 0.15)))
bust.scale.x = -1
bust.active_material.use_backface_culling = True
bust.shape_key_add(name="Basis")
tall = bust.shape_key_add(name="tall")
tall.value = 1
for corner in tall.data:
    corner.co.z *= 2

bpy.ops.object.armature_add(location=(-2, 2, Z))
rig = bpy.context.object
bpy.ops.mesh.primitive_cone_add(radius1=0.25, depth=1.4, location=(0, 0, 0.7))
plant = named("Plant", material("green", (0.05, 0.4, 0.08)), rig)
plant.vertex_groups.new(name="Bone").add(range(len(plant.data.vertices)), 1, "REPLACE")
plant.modifiers.new("rig", "ARMATURE").object = rig

bpy.ops.object.light_add(type="POINT", location=(0, 1, 2.3 + Z))
bpy.context.object.data.energy = 100
bpy.ops.object.empty_add(location=(0, -1.5, Z))
named("Start")
bpy.ops.export_scene.gltf(
    filepath=os.path.join(os.path.dirname(os.path.abspath(__file__)), "flat.glb"), export_lights=True
)
