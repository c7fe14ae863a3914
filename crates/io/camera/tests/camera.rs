//! Crops of photos and of video.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{process, time::Duration};

use bevy_math::Vec2;
use image::{Rgb, RgbImage};
use sightline_camera::*;
use sightline_tick::*;

const RED: [u8; 3] = [255, 0, 0];
const GREY: [u8; 3] = [128; 3];

fn pixels(still: &Still) -> RgbImage {
    image::load_from_memory(&still.picture().0).unwrap().into_rgb8()
}

fn is_near(Rgb(pixel): Rgb<u8>, colour: [u8; 3]) -> bool {
    pixel.iter().zip(colour).all(|(part, wanted)| part.abs_diff(wanted) < 40)
}

/// Grey, with a red spot.
fn spotted(size: [u32; 2], spot: [u32; 2]) -> RgbImage {
    RgbImage::from_fn(size[0], size[1], |x, y| {
        Rgb(if x.abs_diff(spot[0]).max(y.abs_diff(spot[1])) <= 6 { RED } else { GREY })
    })
}

/// The middle of the red pixels, and their number.
fn spot(crop: &RgbImage) -> (Vec2, usize) {
    let red = Vec::from_iter(
        crop.enumerate_pixels().filter(|it| is_near(*it.2, RED)).map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5),
    );
    (red.iter().sum::<Vec2>() / red.len() as f32, red.len())
}

#[test]
fn the_gaze_is_in_the_middle_of_every_crop_even_in_a_corner() {
    for at in [[500, 300], [7, 7], [992, 592], [7, 300]] {
        let photo = Photo::from_rgba(
            [1000, 600].into(),
            image::DynamicImage::from(spotted([1000, 600], at)).into_rgba8().into_raw(),
        );
        let crops = photo.unwrap().crops(Vec2::new(at[0] as f32, at[1] as f32) + 0.5, 78.0, &DEFAULT_FIELDS_DEG);
        let crops = Vec::from_iter(crops.iter().map(|crop| pixels(&crop.still().unwrap())));
        assert!(
            crops.iter().all(|crop| crop.dimensions() == (512, 512) && spot(crop).0.distance(Vec2::splat(256.0)) < 1.5),
            "{at:?}"
        );
        // 12 of 78 degrees are 151 pixels of this diagonal, so the spot of 13 is 44 wide.
        assert!((38..=45).contains(&spot(&crops[0]).1.isqrt()) && crops.is_sorted_by(|a, b| spot(a).1 > 3 * spot(b).1));
        assert!(is_near(crops[0][(0, 256)], if at[0] == 7 { [0; 3] } else { GREY }), "{at:?}");
    }
}

#[test]
fn a_photo_is_turned_as_its_exif_says_and_what_is_clear_is_white() {
    let folder = tempfile::tempdir().unwrap();
    let (jpeg, png) = (folder.path().join("lying.png"), folder.path().join("clear.png"));
    let mut encoder = jpeg_encoder::Encoder::new_file(&jpeg, 95).unwrap();
    // Orientation 6: turn it a quarter to the right.
    encoder.add_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0").unwrap();
    encoder.encode(&spotted([200, 100], [20, 10]), 200, 100, jpeg_encoder::ColorType::Rgb).unwrap();
    let upright = pixels(&Photo::open(&jpeg).unwrap().still().unwrap());
    assert!(upright.dimensions() == (100, 200) && spot(&upright).0.distance([89.5, 20.5].into()) < 1.5);

    image::RgbaImage::new(8, 8).save(&png).unwrap();
    assert!(is_near(pixels(&Photo::open(&png).unwrap().still().unwrap())[(4, 4)], [255; 3]));
    std::fs::write(&png, "no picture").unwrap();
    assert!(Photo::open(&png).unwrap_err().to_string().contains("clear.png cannot be read as a picture"));
}

#[test]
fn a_video_plays_through_ffmpeg_and_a_shot_is_of_the_frame_on_show() {
    let folder = tempfile::tempdir().unwrap();
    spotted([320, 240], [240, 60]).save(folder.path().join("frame.png")).unwrap();
    let arguments = "-v error -loop 1 -i frame.png -t 1 -c:v mjpeg -q:v 1 file:-a:b.avi".split(' ');
    assert!(process::Command::new("ffmpeg").args(arguments).current_dir(&folder).status().unwrap().success());
    let mut camera = Camera::new(folder.path());
    let next = |camera: &mut Camera| {
        let polled = (0..6000).find_map(|_| {
            let mut frame = InputFrame::default();
            std::thread::sleep(Duration::from_millis(10));
            camera.show(&mut Stage::default());
            camera.add_to(&mut frame);
            frame.sights.into_iter().next()
        });
        polled.unwrap()
    };
    camera.obey(&Signal::Watch(Footage::Video("-a:b.avi".into())));
    assert!(matches!(next(&mut camera), Sight::Frame(still) if pixels(&still).dimensions() == (320, 240)));
    let subject = Subject::Footage { at: Vec2::new(240.5 / 320.0, 60.5 / 240.0), camera_deg: 78.0 };
    camera.obey(&Signal::Capture(5, Box::new(Shot { subject, fields_deg: vec![30.0] })));
    let crops = std::iter::repeat_with(|| next(&mut camera)).find(|sight| !matches!(sight, Sight::Frame(_)));
    let Some(Sight::Crops(5, Ok(crops))) = crops else { panic!("{crops:?}") };
    assert!(spot(&pixels(&crops[0])).0.distance(Vec2::splat(256.0)) < 4.0);

    camera.obey(&Signal::Watch(Footage::Video("absent.mp4".into())));
    assert!(matches!(next(&mut camera), Sight::Dark(why) if why.contains("absent.mp4 gives no picture")));
}
